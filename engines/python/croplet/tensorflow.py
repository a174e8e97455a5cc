"""Makes TensorFlow run DecodeAndCropJpeg, ExtractGlimpse and ExtractGlimpseV2 on croplet's kernels."""

import ctypes
from pathlib import Path

_plugin: ctypes.CDLL | None = None


def library_path() -> str:
    """The plug-in, for programs that load it themselves."""
    return str(Path(__file__).with_name("libcroplet_tensorflow.so"))


def install() -> None:
    """Takes over the three ops on the CPU, for the life of the process. Calling it again does nothing.

    Call it before they first run: a session or a dataset iterator that has already run keeps the kernels it has.
    """
    global _plugin
    if _plugin:
        return
    import tensorflow as tf
    from tensorflow.python.eager import context

    tf.load_library(library_path())
    plugin = ctypes.CDLL(library_path())
    plugin.croplet_tensorflow_install.restype = ctypes.c_char_p
    plugin.croplet_tensorflow_kernel_runs.restype = ctypes.c_uint64
    failure = plugin.croplet_tensorflow_install()
    if failure:
        raise RuntimeError(f"croplet cannot plug into TensorFlow {tf.__version__}: {failure.decode()}")
    context.context().clear_kernel_cache()  # or eager calls and functions would reuse the built-in kernels
    _plugin = plugin


def kernel_runs() -> int:
    """How many times TensorFlow has run one of croplet's kernels in this process."""
    return _plugin.croplet_tensorflow_kernel_runs() if _plugin else 0
