"""Where to find croplet's custom ops for ONNX Runtime."""

from pathlib import Path

DOMAIN = "ai.croplet"
OPSET = 1


def library_path() -> str:
    """The library to pass to SessionOptions.register_custom_ops_library."""
    return str(Path(__file__).with_name("libcroplet_onnxruntime.so"))
