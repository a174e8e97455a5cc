"""Times croplet.torch.accelerate beside the torchvision and timm transforms that it is given, from a file's bytes."""

import io
from pathlib import Path
from typing import Any

import torch
from comparison import CORPUS, Result, argument_parser, compare, named, read_jpegs, report
from PIL import Image
from recipes import MEAN, STDDEV
from timm.data import create_transform
from timm.utils import random_seed
from torchvision import transforms as v1
from torchvision.models import ResNet50_Weights
from torchvision.transforms import v2

import croplet.torch

TIMM, TORCHVISION = named("timm", "timm"), named("torchvision", "torchvision")
FLOOR = 5


def timm_training(**options: Any) -> Any:
    return create_transform(224, is_training=True, interpolation="random", **options)


def v2_training(*, tensor_first: bool) -> Any:
    moves = [v2.RandomResizedCrop(224), v2.RandomHorizontalFlip()]
    first = [v2.ToImage(), *moves] if tensor_first else [*moves, v2.ToImage()]
    return v2.Compose([*first, v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STDDEV)])


V1_TRAINING = v1.Compose(
    [v1.RandomResizedCrop(224), v1.RandomHorizontalFlip(), v1.ToTensor(), v1.Normalize(MEAN, STDDEV)]
)

CASES: list[tuple[str, str, Any, float | None]] = [
    ("Evaluation, bicubic", TIMM, create_transform(224, interpolation="bicubic"), FLOOR),
    ("Training, with its default colour jitter", TIMM, timm_training(), FLOOR),
    ("Training, without colour jitter", TIMM, timm_training(color_jitter=None), FLOOR),
    ("Training, with RandAugment and erasing", TIMM, timm_training(auto_augment="rand-m9-mstd0.5", re_prob=0.25), None),
    ("RandomResizedCrop, v1", TORCHVISION, V1_TRAINING, FLOOR),
    ("RandomResizedCrop, v2", TORCHVISION, v2_training(tensor_first=False), FLOOR),
    ("RandomResizedCrop, v2 on a uint8 tensor", TORCHVISION, v2_training(tensor_first=True), None),
    ("ResNet-50's preset", TORCHVISION, ResNet50_Weights.IMAGENET1K_V2.transforms(), None),
]


def measure(case: str, peer: str, transform: Any, floor: float | None, files: list[bytes], rounds: int) -> Result:
    def original(file: bytes) -> Any:
        return transform(Image.open(io.BytesIO(file)).convert("RGB"))

    def run(call: Any) -> None:
        random_seed(0)  # Both sides get the same windows.
        for file in files:
            call(file)

    fast = croplet.torch.accelerate(transform)
    for seed, file in enumerate(files):
        random_seed(seed)
        expected = original(file)
        random_seed(seed)
        assert torch.equal(fast(file), expected), f"{case}: the tensors of file {seed} differ"
    return compare(case, peer, lambda: run(fast), lambda: run(original), items=len(files), rounds=rounds, floor=floor)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=CORPUS / "imagenet")
    arguments = parser.parse_args()
    files = read_jpegs(arguments.folder)
    torch.set_num_threads(1)
    report([measure(*case, files, arguments.rounds) for case in CASES], arguments)


if __name__ == "__main__":
    main()
