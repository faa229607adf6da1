#!/usr/bin/env bash
# `set_up.sh PLATFORM FOLDER` makes FOLDER/python, which runs that platform's Python with a
# student's libraries and nothing of this project. It installs nothing outside FOLDER.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
handout=$here/../../solutions/handout_extras/requirements.txt
platform=$1
mkdir -p "$2"
folder=$(cd "$2" && pwd)

need() {
  command -v "$1" >/dev/null || { echo "This needs $1. $2" >&2; exit 1; }
}

install() {
  uv pip install --quiet --only-binary :all: "$@"
}

launcher() {
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "$@")" >"$folder/python"
  chmod +x "$folder/python"
}

# native VERSION PIP_ARGUMENTS... Without micromamba, uv finds or fetches that Python itself.
native() {
  local python=$1
  shift
  if ! uv python find --quiet "$python" >/dev/null 2>&1 && command -v micromamba >/dev/null; then
    [ -x "$folder/conda/bin/python" ] ||
      micromamba create --quiet --yes --prefix "$folder/conda" --channel conda-forge "python=$python"
    python=$folder/conda/bin/python
  fi
  uv venv --quiet --allow-existing --python "$python" "$folder/venv"
  install --python "$folder/venv" "$@"
  install --python "$folder/venv" -r "$here/tests.txt"
  launcher "$folder/venv/bin/python"
}

# foreign VERSION TARGET SITE_PACKAGES
foreign() {
  install --python-version "$1" --python-platform "$2" --target "$3" -r "$handout" -r "$here/tests.txt"
}

arm() {
  need qemu-aarch64 "On Debian, install qemu-user."
  local root=$folder/root apt=$folder/apt
  if [ ! -x "$root/usr/bin/python3" ]; then
    # With its own lists and an empty status file, apt fetches a whole small arm64 system.
    mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$root"
    touch "$apt/status"
    local options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
      -o Dir::State::Lists="$apt/lists" -o Dir::State::status="$apt/status" -o Dir::Cache="$apt")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --yes --download-only --no-install-recommends python3 libstdc++6
    for package in "$apt"/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
  fi
  local version
  version=$(readlink "$root/usr/bin/python3")
  foreign "${version#python}" aarch64-manylinux_2_28 "$root/usr/lib/python3/dist-packages"
  # Python takes the launcher for its own path, so the processes that it starts are emulated too.
  # LLVM would ask the real processor for its features, so it is told the emulated one's.
  launcher env PYTHONHOME="$root/usr" NUMBA_CPU_NAME=neoverse-n1 NUMBA_CPU_FEATURES=+neon \
    qemu-aarch64 -cpu neoverse-n1 -L "$root" -0 "$folder/python" "$root/usr/bin/python3"
}

windows() {
  need wine "On Debian, install wine and wine64."
  need micromamba "It fetches conda-forge's Python for Windows."
  # Later Pythons ask Windows about itself in a way that Wine 8 lacks.
  local root=$folder/root version=3.11
  [ -f "$root/python.exe" ] ||
    micromamba create --quiet --yes --prefix "$root" --platform win-64 --channel conda-forge "python=$version"
  foreign "$version" x86_64-pc-windows-msvc "$root/Lib/site-packages"
  cp "$here/wine_clock.py" "$root/Lib/site-packages/sitecustomize.py"
  local settings=(WINEPREFIX="$folder/wine" WINEDEBUG=-all WINEPATH="$root/Library/bin")
  [ -d "$folder/wine" ] || env "${settings[@]}" wine winecfg -v win10
  # Wine's own C library lacks functions that NumPy calls, and its debugger makes a crash hang.
  # The id of a Linux process means nothing to a Windows kernel.
  # Python cannot start under Wine if its output goes to a file, so it goes through pipes.
  launcher bash -c 'exec "$@" > >(cat) 2> >(cat >&2)' - \
    env -u JPY_PARENT_PID "${settings[@]}" WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d" \
    wine "$root/python.exe"
}

case $platform in
  colab) native 3.13 -r "$here/colab.txt" ;;
  lowest) native 3.11 --resolution lowest-direct -r "$handout" ;;
  newest) native 3.13 --upgrade -r "$handout" ;;
  arm | windows) "$platform" ;;
  *) echo "There is no platform '$platform'. Choose colab, lowest, newest, arm or windows." >&2; exit 1 ;;
esac
