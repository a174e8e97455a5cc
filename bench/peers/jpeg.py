"""ImageNet training crops through each route, beside the decoders that Python programs use, on one thread."""

import io
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import call_overhead
import cv2
import numpy as np
import onnxruntime
import simplejpeg
import tensorflow as tf
import torch
import torchvision
from comparison import CORPUS, Pass, Result, argument_parser, compare, named, read_jpegs, report
from onnx import TensorProto, helper
from PIL import Image

import croplet

Decoder = Callable[[bytes, croplet.Window], Any]
Workload = list[tuple[bytes, croplet.Window]]


def window_of(image: Any, window: croplet.Window) -> Any:
    return image[window.y : window.y + window.height, window.x : window.x + window.width]


def with_tensorflow(file: bytes, window: croplet.Window) -> Any:
    return tf.io.decode_and_crop_jpeg(file, window, channels=3)


def with_torchvision(file: bytes, window: croplet.Window) -> Any:
    image = torchvision.io.decode_jpeg(torch.frombuffer(file, dtype=torch.uint8), torchvision.io.ImageReadMode.RGB)
    return window_of(image.permute(1, 2, 0), window)


def with_opencv(file: bytes, window: croplet.Window) -> Any:
    flags = cv2.IMREAD_COLOR_RGB | cv2.IMREAD_IGNORE_ORIENTATION
    return window_of(cv2.imdecode(np.frombuffer(file, np.uint8), flags), window)


def with_pillow(file: bytes, window: croplet.Window) -> Any:
    y, x, height, width = window
    image = Image.open(io.BytesIO(file)).crop((x, y, x + width, y + height))
    return image if image.mode == "RGB" else image.convert("RGB")


def with_simplejpeg(file: bytes, window: croplet.Window) -> Any:
    return window_of(simplejpeg.decode_jpeg(file), window)


def with_croplet(file: bytes, window: croplet.Window) -> Any:
    return croplet.decode_and_crop_jpeg(file, window, channels=3)


def with_croplet_accurately(file: bytes, window: croplet.Window) -> Any:
    """The IDCT that all the peers but TensorFlow use."""
    return croplet.decode_and_crop_jpeg(file, window, channels=3, dct_method="INTEGER_ACCURATE")


def with_onnxruntime() -> Decoder:
    domain = croplet.onnxruntime.DOMAIN
    node = helper.make_node("DecodeAndCropJpeg", ["file", "window"], ["crop"], domain=domain, channels=3)
    file, window, crop = (
        helper.make_tensor_value_info(name, dtype, None)
        for name, dtype in [("file", TensorProto.UINT8), ("window", TensorProto.INT32), ("crop", TensorProto.UINT8)]
    )
    opsets = [helper.make_opsetid(domain, croplet.onnxruntime.OPSET)]
    model = helper.make_model(
        helper.make_graph([node], "crop", [file, window], [crop]), opset_imports=opsets, ir_version=8
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.register_custom_ops_library(croplet.onnxruntime.library_path())
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return lambda file, window: session.run(
        None, {"file": np.frombuffer(file, np.uint8), "window": np.array(window, np.int32)}
    )[0]


def one_pass(decode: Decoder, workload: Workload) -> Pass:
    def run() -> None:
        for file, window in workload:
            decode(file, window)

    return run


def check_agreement(peer: str, ours: Decoder, theirs: Decoder, workload: Workload) -> None:
    """TensorFlow's edge columns depend on the window, and the peers round CMYK in their own ways."""
    equal = [np.array_equal(ours(*item)[:, 2:-2], np.asarray(theirs(*item))[:, 2:-2]) for item in workload]
    if np.mean(equal) < 0.95:
        sys.exit(f"croplet and {peer} agree on only {sum(equal)} crops of {len(equal)}")


def compare_calls(workload: Workload, rounds: int) -> Iterator[Result]:
    tensorflow = f"tf.io.decode_and_crop_jpeg {tf.__version__}"
    for case, ours, peer, theirs, floor in [
        ("Python", with_croplet, tensorflow, with_tensorflow, 2.5),
        ("Python, accurate IDCT", with_croplet_accurately, named("torchvision", "torchvision"), with_torchvision, 2.5),
        ("Python, accurate IDCT", with_croplet_accurately, f"OpenCV {cv2.__version__}", with_opencv, 2.5),
        ("Python, accurate IDCT", with_croplet_accurately, named("Pillow", "pillow"), with_pillow, 2.5),
        ("Python, accurate IDCT", with_croplet_accurately, named("simplejpeg", "simplejpeg"), with_simplejpeg, 2.5),
        (named("ONNX Runtime", "onnxruntime"), with_onnxruntime(), tensorflow, with_tensorflow, None),
    ]:
        check_agreement(peer, ours, theirs, workload)
        passes = one_pass(ours, workload), one_pass(theirs, workload)
        yield compare(case, peer, *passes, items=len(workload), rounds=rounds, floor=floor)


def start_pipeline(workload: Workload) -> Pass:
    """Each pass decodes the whole workload. Crops of differing sizes do not batch, so it keeps one pixel of each."""
    files, windows = zip(*workload, strict=True)
    dataset = tf.data.Dataset.from_tensor_slices((list(files), np.array(windows, np.int32))).repeat()
    dataset = dataset.map(lambda file, window: tf.io.decode_and_crop_jpeg(file, window, channels=3)[0, 0])
    options = tf.data.Options()
    # Autotuning and fusing map with batch both prefetch, which would work during the other pipeline's turn.
    options.autotune.enabled = False
    options.experimental_optimization.apply_default_optimizations = False
    options.threading.private_threadpool_size = 1
    batches = iter(dataset.batch(len(workload)).with_options(options))
    next(batches)
    return lambda: next(batches)


def compare_pipelines(workload: Workload, rounds: int) -> Result:
    """A pipeline that has started keeps its kernels, so one process can hold both."""
    stock = start_pipeline(workload)
    croplet.tensorflow.install()
    plugged = start_pipeline(workload)
    peer = f"tf.data {tf.__version__}"
    result = compare("tf.data with the plug-in", peer, plugged, stock, items=len(workload), rounds=rounds, floor=2.3)
    if croplet.tensorflow.kernel_runs() != (rounds + 2) * len(workload):
        sys.exit("croplet's kernel did not run in exactly one of the two pipelines")
    return result


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--imagenet", type=Path, default=CORPUS / "imagenet", help="a folder of ImageNet photos")
    parser.add_argument("--library", type=Path, default=call_overhead.LIBRARY, help="libcroplet.so, for calls from C")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The given buffer is not writable")
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)

    files = read_jpegs(arguments.imagenet)
    shapes = (croplet.read_jpeg_info(file) for file in files)
    windows = [croplet.random_window(info.height, info.width, 1, index) for index, info in enumerate(shapes)]
    workload = list(zip(files, windows, strict=True))
    results = [*compare_calls(workload, arguments.rounds), compare_pipelines(workload, arguments.rounds)]
    overhead = call_overhead.measure(arguments.library, arguments.rounds)
    report(results, arguments, call_overhead_microseconds=overhead)
    print(f"A call from Python takes {overhead:.2f} µs more than one from C; the goal is under 5.")


if __name__ == "__main__":
    main()
