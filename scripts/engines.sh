# Sourced by the scripts that need the Python package beside the engines.
# shellcheck shell=bash source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

engine_requirements=(
  cykooz.resizer==4.0.1 numpy==2.4.6 onnx==1.24.0 onnxruntime==1.32.0 opencv-python-headless==5.1.0.95 pillow==13.0.0
  simplejpeg==1.9.0 tensorflow-cpu==2.22.1 timm==1.0.32 torch==2.16.0 torchvision==0.29.2
  transformers==5.27.1 "ray[data]==2.61.0" webdataset==1.0.2 auditwheel patchelf pytest
)
work=$root/build-engines

# Makes $work/checkout a copy of the checkout, for the manual's commands to write in.
copy_checkout() {
  rm -rf "$work/checkout"
  mkdir -p "$work/checkout"
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar --create --directory="$root" --null --files-from=- --ignore-failed-read | tar --extract --directory="$work/checkout"
}

# manual_commands PATTERN: prints the commands under "Installing" in docs/python.md that match, or fails.
manual_commands() {
  sed -n '/^## Installing/,/^## /p' "$root/docs/python.md" | grep -E "$1" ||
    die "docs/python.md has no command like $1"
}

# follow_manual VENV PATTERN: runs those commands as they are written, in the copy of the checkout.
follow_manual() {
  local commands
  commands=$(manual_commands "$2")
  say "Following the manual: $commands"
  (cd "$work/checkout" && PATH=$1/bin:$PATH PYTHONPATH='' bash -ec "$commands") >"$work/manual.log" 2>&1 ||
    die "that failed: $(cat "$work/manual.log")"
}

# Builds a wheel of the checkout and repairs it, so that it carries its own libjpeg, OpenMP and protobuf-c. Sets $wheel
# to it, and $python to an interpreter that has the engines and imports croplet from it.
install_wheel() {
  local apt_command
  read -ra apt_command < <(manual_commands '^sudo apt-get install ')
  need_packages git "${apt_command[@]:3}"
  need_python engines "${engine_requirements[@]}"
  copy_checkout
  follow_manual "${python%/bin/*}" '^(pip install auditwheel|pip wheel|auditwheel) '
  wheel=$(echo "$work"/checkout/dist/*.whl)
  rm -rf "$work/site"
  "$python" -m pip install --quiet --disable-pip-version-check --no-deps --target "$work/site" "$wheel" >&2
  export PYTHONPATH=$work/site
}
