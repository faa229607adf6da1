name: big-data
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - dask-core>=2024.12.1,<2026.12
  - distributed>=2024.12.1,<2026.12
  - ipython>=9,<9.20
  - ipywidgets>=8.1,<8.2
  - jupyterlab>=4.2,<4.8
  - jupytext
  - matplotlib-base>=3.9,<3.12
  - nbgrader>=0.9.5,<0.10
  - numba>=0.61.2,<0.69
  - numpy>=2,<2.5
  - scipy>=1.13,<1.18
  - pip
  - pip:
      # This project, and the small pure-Python libraries that it still needs.
      - --editable=.
