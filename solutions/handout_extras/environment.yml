# Each range ends at the newest release on which the lessons have been run.
name: big-data-lessons
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - dask-core>=2024.12.1,<2026.12
  - distributed>=2024.12.1,<2026.12
  - ipykernel>=6.17.1,<7.5
  - ipython>=7.34,<9.20
  - ipywidgets>=8.1,<8.2
  - jupyterlab>=4.2,<4.8
  - matplotlib-base>=3.9,<3.12
  - numba>=0.61.2,<0.69
  - numpy>=2,<2.5
  - scipy>=1.13,<1.18
