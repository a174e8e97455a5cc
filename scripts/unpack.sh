# Sourced, in place of common.sh, by the scripts that run code for another CPU.
# shellcheck shell=bash source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# unpack_packages ARCHITECTURE FOLDER NAME...: makes FOLDER a tree of these Debian packages and all that they depend on.
# apt works on lists and a status file of its own, so the host's packages and architectures are not touched.
unpack_packages() {
  local architecture=$1 folder=$2 state package link
  shift 2
  [[ $(cat "$folder/requirements" 2>/dev/null) != "$*" ]] || return 0
  command -v apt-get >/dev/null || die "apt-get is needed to fetch these for $architecture: $*"
  say "Unpacking for $architecture, into $folder: $*"
  rm -rf "$folder"
  state=$folder/apt
  mkdir -p "$state/lists/partial" "$state/archives/partial"
  touch "$state/status"
  local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
    -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
  # One unreachable source makes the update fail, though the others may have all that is needed.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install --yes --download-only --no-install-recommends "$@" >&2
  for package in "$state"/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$package" |
      tar --extract --directory="$folder" --exclude=./usr/share --exclude='*/lib/modules'
  done
  rm -rf "$state"
  # An absolute link would lead out to the host's own files.
  find "$folder" -type l -lname '/*' | while read -r link; do
    ln --symbolic --force --no-dereference --relative "$folder$(readlink "$link")" "$link"
  done
  echo "$*" >"$folder/requirements"
}
