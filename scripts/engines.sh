# Sourced by the scripts that need the Python package beside the engines.
# shellcheck shell=bash source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

engine_requirements=(
  numpy==2.4.6 onnx==1.24.0 onnxruntime==1.32.0 opencv-python-headless==5.1.0.95 pillow==13.0.0 simplejpeg==1.9.0
  tensorflow-cpu==2.22.1 timm==1.0.32 torch==2.16.0 torchvision==0.29.2 auditwheel patchelf pytest
)
work=$root/build-engines

# Builds a wheel of the checkout and repairs it, so that it carries its own libjpeg, OpenMP and protobuf-c. Sets $wheel
# to it, and $python to an interpreter that has the engines and imports croplet from it.
install_wheel() {
  need_packages "${build_packages[@]}" python3-dev
  need_python engines "${engine_requirements[@]}"
  say "Building the wheel in $work"
  rm -rf "$work/plain" "$work/wheel" "$work/site"
  local pip=("$python" -m pip --quiet --disable-pip-version-check)
  # The shared library is for the benchmarks, which compare calls from Python with calls from C.
  "${pip[@]}" wheel --no-deps --wheel-dir "$work/plain" --config-settings build-dir="$work/cmake" \
    --config-settings build.targets="croplet_python;croplet" --config-settings cmake.define.CROPLET_FUNCTION=ON "$root" >&2
  PATH=${python%/*}:$PATH "$python" -m auditwheel repair --wheel-dir "$work/wheel" "$work"/plain/*.whl \
    2>"$work/auditwheel.log" || die "auditwheel failed: $(cat "$work/auditwheel.log")"
  wheel=$(echo "$work"/wheel/*.whl)
  "${pip[@]}" install --no-deps --target "$work/site" "$wheel" >&2
  export PYTHONPATH=$work/site
}
