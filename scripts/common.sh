# Sourced by the other scripts. Progress goes to standard error, and everything made goes under build*/.
# shellcheck shell=bash

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
tools=$root/build-tools

# Debian's and Ubuntu's names for what the library, the command and the function runner need, and what tests add.
build_packages=(gcc libc6-dev cmake ninja-build pkg-config libjpeg-dev libpng-dev libprotobuf-c-dev protobuf-c-compiler)
# shellcheck disable=SC2034
test_packages=("${build_packages[@]}" g++ libcriterion-dev libcjson-dev)
# shellcheck disable=SC2034
test_options=(-DBUILD_TESTING=ON -DCROPLET_COMMAND=ON -DCROPLET_BENCH=ON -DCROPLET_FUNCTION=ON)

say() { printf '== %s\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# need_packages NAME...: installs the Debian packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian or Ubuntu; going on as if these were installed: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID)); then
    command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing with apt-get: ${missing[*]}"
  # One unreachable source makes the update fail, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# need_python NAME REQUIREMENT...: sets $python to the interpreter of the virtual environment NAME, which has them.
# CROPLET_PYTHON_ENV names an environment of your own to use instead, as it is.
need_python() {
  local venv=${CROPLET_PYTHON_ENV:-$tools/$1}
  shift
  python=$venv/bin/python
  [[ -z ${CROPLET_PYTHON_ENV:-} && $(cat "$venv/requirements" 2>/dev/null) != "$*" ]] || return 0
  need_packages python3 python3-venv
  say "Installing with pip, into $venv: $*"
  python3 -m venv "$venv"
  "$python" -m pip install --quiet --disable-pip-version-check "$@" >&2
  echo "$*" >"$venv/requirements"
}

# need_conda NAME SPEC...: sets $conda_prefix to the environment NAME, which has these conda-forge packages.
need_conda() {
  conda_prefix=$tools/$1
  shift
  [[ $(cat "$conda_prefix/requirements" 2>/dev/null) != "$*" ]] || return 0
  command -v micromamba >/dev/null || die "micromamba (https://mamba.readthedocs.io) is needed to install $*"
  say "Installing from conda-forge, into $conda_prefix: $*"
  micromamba create --quiet --yes --prefix "$conda_prefix" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$conda_prefix/requirements"
}

# Sets $conda_prefix to where the newest libjpeg-turbo is. Its dependencies would hide the compiler's own libgomp.
need_new_libjpeg() { need_conda libjpeg-turbo --no-deps libjpeg-turbo=3.2; }

# configure FOLDER OPTION...
configure() {
  local folder=$1
  shift
  CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >/dev/null
}

# build FOLDER [TARGET...]
build() {
  say "Building ${2:-everything} in $1"
  cmake --build "$1" --parallel "$(nproc)" ${2:+--target} "${@:2}" >&2
}

# run_tests FOLDER [CTEST_OPTION...]: ends with the count of single tests, where ctest counts programs. A program that
# fails without counting is one failure.
run_tests() {
  local code=0
  ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$(nproc)" "${@:2}" || code=$?
  sed -n -e 's/^\([0-9]*\) passed, \([0-9]*\) failed$/\1 \2/p' \
    -e 's/.*Synthesis: Tested: [0-9]* | Passing: \([0-9]*\) | Failing: \([0-9]*\).*/\1 \2/p' \
    "$1/Testing/Temporary/LastTest.log" |
    awk -v code="$code" '{ passed += $1; failed += $2 }
      END { printf "%d passed, %d failed\n", passed, code && !failed ? 1 : failed }'
  return "$code"
}
