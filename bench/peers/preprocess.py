"""Times JPEG bytes to 224x224 float32, on training windows and one thread, beside TensorFlow and torchvision.

croplet allocates and fills whole batches. The peers are spared assembling theirs.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
import torch
from comparison import CORPUS, Result, argument_parser, compare, named, read_jpegs, report
from recipes import SIZE, croplet_as_torchvision, torchvision_recipe

import croplet

BATCH = 32
FLOOR = 3


@dataclass(frozen=True)
class Workload:
    files: list[bytes]
    windows: list[croplet.Window]
    rounds: int

    def time(self, case: str, peer: str, ours: Callable[..., object], theirs: Callable[[], object]) -> Result:
        def run_batches() -> None:
            for start in range(0, len(self.files), BATCH):
                ours(self.files[start : start + BATCH], self.windows[start : start + BATCH])

        return compare(case, peer, run_batches, theirs, items=len(self.files), rounds=self.rounds, floor=FLOOR)


def require_close(ours: Any, theirs: Any, tolerance: float) -> None:
    difference = np.abs(ours - np.asarray(theirs)).max()
    if not difference <= tolerance:
        sys.exit(f"croplet's result is {difference} from the peer's")


def against_tensorflow(work: Workload) -> Result:
    def ours(files: list[bytes], windows: list[croplet.Window]) -> Any:
        return croplet.decode_crop_resize(files, windows, SIZE)

    # TensorFlow's crop can differ from its own whole decode along the window's edges, so the check slices.
    for file, (y, x, height, width) in zip(work.files[:BATCH], work.windows, strict=False):
        crop = tf.io.decode_jpeg(file, channels=3)[y : y + height, x : x + width]
        require_close(ours([file], [croplet.Window(y, x, height, width)])[0], tf.image.resize(crop, SIZE), 0.01)

    files, windows = tf.constant(work.files), tf.constant(work.windows)

    def step(index: Any, total: Any) -> tuple[Any, Any]:
        image = tf.image.resize(tf.io.decode_and_crop_jpeg(files[index], windows[index], channels=3), SIZE)
        return index + 1, total + image[0, 0, 0]

    # The loop runs inside the graph, so that Python's overhead does not count against TensorFlow.
    theirs = tf.function(lambda: tf.while_loop(lambda i, _: i < len(work.files), step, (0, 0.0), parallel_iterations=1))
    return work.time("crop + resize, NHWC", named("TensorFlow", "tensorflow-cpu"), ours, theirs)


def against_torchvision(work: Workload) -> Result:
    tensors = [torch.frombuffer(bytearray(file), dtype=torch.uint8) for file in work.files]
    for file, tensor, window in zip(work.files[:BATCH], tensors, work.windows, strict=False):
        one_level = 1 / 255 / 0.224
        require_close(croplet_as_torchvision([file], [window])[0], torchvision_recipe(tensor, window), 1.01 * one_level)

    def theirs() -> None:
        for tensor, window in zip(tensors, work.windows, strict=True):
            torchvision_recipe(tensor, window)

    case = "crop + antialiased resize + normalize, NCHW"
    return work.time(case, named("torchvision", "torchvision"), croplet_as_torchvision, theirs)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=CORPUS / "imagenet")
    arguments = parser.parse_args()
    tf.config.threading.set_inter_op_parallelism_threads(1)
    tf.config.threading.set_intra_op_parallelism_threads(1)
    torch.set_num_threads(1)

    files = read_jpegs(arguments.folder)
    infos = map(croplet.read_jpeg_info, files)
    windows = [croplet.random_window(info.height, info.width, 1, i) for i, info in enumerate(infos)]
    work = Workload(files, windows, arguments.rounds)
    report([against_tensorflow(work), against_torchvision(work)], arguments, files=len(files))


if __name__ == "__main__":
    main()
