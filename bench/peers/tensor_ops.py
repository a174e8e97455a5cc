"""Glimpses, Tile and LRN from Python, beside TensorFlow and ONNX Runtime, on one thread.

Every call allocates its output. TensorFlow's ops run eagerly on tensors that it already holds.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import onnxruntime
import tensorflow as tf
from comparison import Result, argument_parser, compare, named, race, read_jpegs, report
from numpy.typing import NDArray
from onnx import helper

import croplet

Call = Callable[[], Any]
Noise = Literal["zero", "uniform", "gaussian"]
Shape = tuple[int, ...]

TENSORFLOW = f"TensorFlow {tf.__version__}"
ONNX_RUNTIME = named("ONNX Runtime", "onnxruntime")
JPEG_SIDE = 64

# The input's shape, and the side of its glimpses.
GLIMPSES = [
    ((256, 28, 28, 1), 4),
    ((256, 28, 28, 1), 8),
    ((256, 28, 28, 1), 14),
    ((128, 64, 64, 3), 32),
    ((64, 97, 97, 7), 41),
    ((48, 200, 240, 3), 32),
    ((32, 224, 224, 3), 96),
    ((16, 1024, 1024, 3), 224),
    ((16, 1024, 1024, 3), 512),
]
NOISE_GOALS: dict[Noise, float] = {"zero": 5, "uniform": 2, "gaussian": 10}

# The input's shape and type, the multiples, and whether the rows that repeat are short.
TILES = [
    ((1, 64, 28, 28), "float32", (1, 2, 1, 1), False),
    ((8, 64, 56, 56), "float32", (1, 3, 1, 1), False),
    ((32, 64, 56, 56), "float32", (8, 1, 1, 1), False),
    ((8, 224, 224, 3), "float32", (1, 2, 2, 1), False),
    ((8, 64, 56, 56), "float32", (1, 1, 1, 2), True),
    ((8, 224, 224, 1), "float32", (1, 1, 1, 3), True),
    ((8, 224, 224, 1), "uint8", (1, 1, 1, 3), True),
    ((8, 100, 100, 7), "int32", (1, 1, 1, 5), True),
    ((8, 256, 1, 1), "float32", (1, 1, 28, 28), True),
    ((5000, 2, 3, 2), "float32", (1, 2, 2, 2), True),
    ((20000, 1, 2, 3), "uint8", (1, 1, 2, 3), True),
    ((1, 6, 8, 3), "float32", (1, 1, 2, 3), True),
]

# The shape as NCHW, local_size, beta, and whether the layer is one of AlexNet's.
LRNS = [
    ((1, 96, 55, 55), 5, 0.75, True),
    ((1, 256, 27, 27), 5, 0.75, True),
    ((32, 96, 55, 55), 5, 0.75, True),
    ((32, 256, 27, 27), 5, 0.75, True),
    ((1, 64, 56, 56), 11, 0.5, False),
    ((1, 96, 55, 55), 5, 0.6, False),
    ((8, 16, 56, 56), 5, 1.0, False),
    ((4, 3, 224, 224), 3, 0.75, False),
    ((64, 1, 28, 28), 5, 0.75, False),
    ((16, 37, 3, 3), 5, 0.75, False),
]

random = np.random.default_rng(0)


def label(shape: Shape) -> str:
    return "x".join(map(str, shape))


def onnx_call(op: str, inputs: list[NDArray[Any]], **attributes: Any) -> Call:
    feeds = {f"x{i}": array for i, array in enumerate(inputs)}
    types = [helper.np_dtype_to_tensor_dtype(array.dtype) for array in inputs]
    graph = helper.make_graph(
        [helper.make_node(op, list(feeds), ["y"], **attributes)],
        op,
        [helper.make_tensor_value_info(name, dtype, None) for name, dtype in zip(feeds, types, strict=True)],
        [helper.make_tensor_value_info("y", types[0], None)],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return lambda: session.run(None, feeds)[0]


def glimpse_calls(images: NDArray[np.float32], side: int, corners: NDArray[Any], noise: Noise) -> tuple[Call, Call]:
    offsets = corners.astype(np.float32)
    tensors = {"input": tf.constant(images), "size": tf.constant([side, side]), "offsets": tf.constant(offsets)}
    attrs = {"centered": False, "normalized": False, "uniform_noise": False, "noise": noise}
    return (
        partial(croplet.extract_glimpse_v2, images, (side, side), offsets, False, False, noise),
        partial(tf.raw_ops.ExtractGlimpseV2, **tensors, **attrs),
    )


def glimpses(rounds: int) -> Iterator[Result]:
    """Glimpses lie inside their images, or overhang a corner by up to half their side."""
    for shape, side in GLIMPSES:
        images = 1 + random.random(shape, np.float32)
        case, room, pairs = f"glimpse {label(shape)} to {side}", np.subtract(shape[1:3], side), (shape[0], 2)
        ours, theirs = glimpse_calls(images, side, random.integers(room, size=pairs), "zero")
        np.testing.assert_array_equal(ours(), theirs())
        yield race(f"{case}, inside", TENSORFLOW, ours, theirs, rounds, None)

        overhang = 1 + random.integers(side // 2, size=pairs)
        corners = np.where(random.integers(2, size=pairs), -overhang, room + overhang)
        unpadded = glimpse_calls(images, side, corners, "zero")[1]().numpy()
        for noise, floor in NOISE_GOALS.items():
            ours, theirs = glimpse_calls(images, side, corners, noise)
            assert np.array_equal(ours() * (True if noise == "zero" else unpadded > 0), unpadded), case
            yield race(f"{case}, {noise} noise", TENSORFLOW, ours, theirs, rounds, floor)


def jpeg_glimpses(rounds: int, folder: Path) -> Iterator[Result]:
    """TensorFlow is spared the copying: it decodes one glimpse's window, or for several the whole image."""
    files = read_jpegs(folder)
    shapes = [(info.height, info.width) for info in map(croplet.read_jpeg_info, files)]
    decoding = croplet.JpegAttrs(channels=3)
    for count in 1, 4, 16:
        jobs = [
            (file, random.integers(np.subtract(shape, JPEG_SIDE - 1), size=(count, 2)))
            for file, shape in zip(files, shapes, strict=True)
            if min(shape) >= JPEG_SIDE
        ]

        def ours(file: bytes, corners: NDArray[Any]) -> Any:
            return croplet.extract_glimpse_v2_from_jpeg(
                file, (JPEG_SIDE, JPEG_SIDE), corners, jpeg_attrs=decoding, centered=False, normalized=False
            )

        def theirs(file: bytes, corners: NDArray[Any]) -> Any:
            if len(corners) > 1:
                return tf.io.decode_jpeg(file, channels=3)
            return tf.io.decode_and_crop_jpeg(file, [*corners[0], JPEG_SIDE, JPEG_SIDE], channels=3)

        def run_all(call: Callable[..., Any], jobs: list[Any] = jobs) -> None:
            for job in jobs:
                call(*job)

        case = f"{count} of {JPEG_SIDE}x{JPEG_SIDE} from each JPEG in {folder.name}"
        yield compare(
            case, TENSORFLOW, partial(run_all, ours), partial(run_all, theirs), items=len(jobs), rounds=rounds
        )


def tiles(rounds: int) -> Iterator[Result]:
    for shape, dtype, multiples, short_rows in TILES:
        x = random.integers(256, size=shape, dtype=np.uint8).astype(dtype)
        ours = partial(croplet.tile, x, multiples)
        peers: dict[str, Call] = {
            TENSORFLOW: partial(tf.raw_ops.Tile, input=tf.constant(x), multiples=tf.constant(multiples)),
            ONNX_RUNTIME: onnx_call("Tile", [x, np.array(multiples, np.int64)]),
        }
        for peer, theirs in peers.items():
            case = f"Tile {label(shape)} {dtype} by {','.join(map(str, multiples))}"
            assert np.array_equal(ours(), theirs()), case
            yield race(case, peer, ours, theirs, rounds, 1 if short_rows and peer == TENSORFLOW else None)


def lrns(rounds: int) -> Iterator[Result]:
    """Each peer gets the one layout that it has, and croplet the same."""
    alpha, k = 1e-4, 2.0
    for shape, size, beta, alexnet in LRNS:
        nchw = np.maximum(200 * random.random(shape, np.float32) - 100, 0)
        nhwc = np.ascontiguousarray(nchw.transpose(0, 2, 3, 1))
        attrs = croplet.LrnAttrs(local_size=size, alpha=alpha, beta=beta, k=k)
        in_tensorflow: Call = partial(
            tf.nn.local_response_normalization, tf.constant(nhwc), size // 2, k, alpha / size, beta
        )
        in_onnx = onnx_call("LRN", [nchw], size=size, alpha=alpha, beta=beta, bias=k)
        for x, layout_attrs, peer, theirs in [
            (nhwc, attrs.with_layout("NHWC"), TENSORFLOW, in_tensorflow),
            (nchw, attrs, ONNX_RUNTIME, in_onnx),
        ]:
            ours = partial(croplet.lrn, x, attrs=layout_attrs)
            np.testing.assert_allclose(ours(), theirs(), rtol=1e-5)
            case = f"LRN {label(x.shape)} {layout_attrs.layout}, size {size}, beta {beta}"
            yield race(case, peer, ours, theirs, rounds, 2 if alexnet else None)


def main() -> None:
    ops = {"glimpse": glimpses, "tile": tiles, "lrn": lrns}
    parser = argument_parser(__doc__)
    parser.add_argument("--ops", nargs="*", choices=ops, default=list(ops))
    parser.add_argument("--jpegs", type=Path, nargs="+", default=[], help="also time glimpses of these folders' files")
    arguments = parser.parse_args()
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    results: list[Result] = []
    for op in arguments.ops:
        print(f"Timing {op}...", file=sys.stderr)
        results += ops[op](arguments.rounds)
    for folder in arguments.jpegs:
        results += jpeg_glimpses(arguments.rounds, folder)
    report(results, arguments)


if __name__ == "__main__":
    main()
