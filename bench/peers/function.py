"""Traced functions, run by croplet.Function and by TensorFlow on one thread."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from comparison import CORPUS, Result, argument_parser, compare, named, read_jpegs, report

import croplet

MEAN, DEVIATION = [123.68, 116.78, 103.94], [58.4, 57.12, 57.38]


def evaluate(contents: Any, decode_and_crop: Callable[..., Any] = tf.io.decode_and_crop_jpeg) -> Any:
    """ImageNet's usual preprocessing for evaluation."""
    shape = tf.io.extract_jpeg_shape(contents)
    height, width = shape[0], shape[1]
    side = tf.cast(0.875 * tf.cast(tf.minimum(height, width), tf.float32), tf.int32)
    window = tf.stack([(height - side + 1) // 2, (width - side + 1) // 2, side, side])
    return tf.image.resize(decode_and_crop(contents, window, channels=3), [224, 224]) - MEAN


def decode_then_slice(contents: Any, window: Any, channels: int) -> Any:
    """The pixels that croplet promises. TensorFlow's own crop can differ from them in its edge columns."""
    y, x, height, width = tf.unstack(window)
    return tf.io.decode_jpeg(contents, channels)[y : y + height, x : x + width]


def normalise(image: Any) -> Any:
    return (tf.cast(image, tf.float32) - MEAN) / DEVIATION


def to_planar_bgr_float16(image: Any) -> Any:
    scaled = tf.cast(tf.cast(image, tf.float32) / 255.0, tf.float16)
    return tf.stack([scaled[..., 2], scaled[..., 1], scaled[..., 0]])


def measure(
    case: str,
    function: Callable[[Any], Any],
    inputs: Sequence[Any],
    rounds: int,
    reference: Callable[[Any], Any] | None = None,
    floor: float | None = None,
) -> Result:
    tensors = [tf.constant(x) for x in inputs]
    theirs = tf.function(function).get_concrete_function(tf.TensorSpec.from_tensor(tensors[0]))
    ours = croplet.Function(theirs.function_def.SerializeToString())
    for x, tensor in zip(inputs, tensors, strict=True):
        np.testing.assert_allclose(ours(x), (reference or function)(tensor), atol=0.01)

    def run_all(run: Callable[[Any], Any], arguments: Sequence[Any]) -> None:
        for argument in arguments:
            run(argument)

    return compare(
        case,
        named("TensorFlow", "tensorflow-cpu"),
        lambda: run_all(ours, inputs),
        lambda: run_all(theirs, tensors),
        items=len(inputs),
        rounds=rounds,
        floor=floor,
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=CORPUS / "imagenet")
    arguments = parser.parse_args()
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)

    files, rounds = read_jpegs(arguments.folder), arguments.rounds
    case = "ImageNet evaluation function, to 224x224"
    results = [measure(case, evaluate, files, rounds, lambda file: evaluate(file, decode_then_slice), floor=2)]
    random = np.random.default_rng(0)
    for side, count in [(224, 40), (1024, 3)]:
        images = list(random.integers(0, 256, (count, side, side, 3), np.uint8))
        results.append(measure(f"cast and normalise, {side}x{side}", normalise, images, rounds))
        results.append(measure(f"to planar BGR float16, {side}x{side}", to_planar_bgr_float16, images, rounds))
    report(results, arguments)


if __name__ == "__main__":
    main()
