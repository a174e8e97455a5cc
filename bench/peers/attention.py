"""The glimpses of an attention model beside the ways that PyTorch has of taking them, on one thread.

Every call allocates its output, and starts from a PyTorch tensor of images and one of locations between -1 and 1.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch
from comparison import Result, argument_parser, named, race, report
from torch.nn import functional

import croplet

PYTORCH = named("PyTorch", "torch")
SCALES = 3

# The images' shape as NCHW, and the side of their glimpses.
RETINAS = [
    ((128, 1, 60, 60), 12),
    ((128, 1, 60, 60), 8),
    ((128, 3, 60, 60), 12),
    ((32, 3, 224, 224), 32),
    ((32, 3, 224, 224), 16),
]
VIEWS = [
    ((256, 3, 32, 32), 8),
    ((32, 3, 224, 224), 96),
    ((128, 4, 64, 64), 32),
    ((64, 7, 97, 97), 41),
    ((32, 64, 56, 56), 16),
    ((32, 512, 14, 14), 7),
]


def label(shape: tuple[int, ...], side: int) -> str:
    return f"{'x'.join(map(str, shape))} to {side}"


def by_grid_sample(images: torch.Tensor, side: int, locations: torch.Tensor, *, pooled: bool) -> torch.Tensor:
    """Samples each field's every pixel and averages, or else takes just `side` by `side` samples, which alias."""
    scales = []
    for scale in range(SCALES):
        theta = torch.zeros(len(images), 2, 3)
        theta[:, 0, 0] = theta[:, 1, 1] = (side << scale) / images.shape[-1]
        theta[:, :, 2] = locations.flip(1)
        samples = side << scale if pooled else side
        grid = functional.affine_grid(theta, [*images.shape[:2], samples, samples], align_corners=False)
        field = functional.grid_sample(images, grid, align_corners=False)
        scales.append(functional.avg_pool2d(field, 1 << scale) if pooled and scale else field)
    return torch.stack(scales, 1)


def by_slicing(images: torch.Tensor, side: int, locations: torch.Tensor) -> torch.Tensor:
    """Pads the batch once, and stacks a slice of each image for each scale."""
    margin = side << SCALES - 2
    padded = functional.pad(images, [margin] * 4)
    centres = ((locations + 1) * (images.shape[-1] / 2)).round().long() + margin
    scales = []
    for scale in range(SCALES):
        extent = side << scale
        corners = (centres - extent // 2).tolist()
        field = torch.stack([padded[i, :, y : y + extent, x : x + extent] for i, (y, x) in enumerate(corners)])
        scales.append(functional.avg_pool2d(field, 1 << scale) if scale else field)
    return torch.stack(scales, 1)


def retina(images: torch.Tensor, side: int, locations: torch.Tensor) -> torch.Tensor:
    glimpses = croplet.extract_glimpse(images, (side, side), locations, noise="zero", layout="NCHW", scales=SCALES)
    return torch.from_numpy(glimpses)


def retinas(rounds: int) -> Iterator[Result]:
    peers: list[tuple[str, Callable[..., torch.Tensor], float | None]] = [
        ("grid_sample and avg_pool2d", partial(by_grid_sample, pooled=True), 4),
        ("slices and avg_pool2d", by_slicing, 4),
        ("grid_sample alone, other pixels", partial(by_grid_sample, pooled=False), None),
    ]
    for shape, side in RETINAS:
        images, extent = torch.rand(shape), shape[-1]
        centres = torch.randint(extent, (shape[0], 2))
        exact = centres * (2 / extent) - 1
        # croplet truncates, so its locations are nudged past the rounding error. It truncates toward zero, so only
        # the retinas that do not start above or left of their images are compared.
        ours = partial(retina, images, side, exact + 0.1 / extent)
        for name, peer, floor in peers:
            theirs = partial(peer, images, side, exact)
            if floor:
                inside = (centres >= side << SCALES - 2).all(1)
                torch.testing.assert_close(ours()[inside], theirs()[inside], atol=1e-3, rtol=0)
            yield race(f"retina {label(shape, side)}", f"{PYTORCH}, {name}", ours, theirs, rounds, floor)


def views(rounds: int) -> Iterator[Result]:
    """Half of the glimpses or more leave their images."""
    for shape, side in VIEWS:
        for dtype in torch.float32, torch.uint8:
            planar = torch.randint(1, 255, shape, dtype=dtype)
            interleaved = planar.permute(0, 2, 3, 1).contiguous()
            forms: list[tuple[str, torch.Tensor, Any]] = [
                ("NCHW", planar, "NCHW"),
                ("NCHW seen as NHWC", planar.permute(0, 2, 3, 1), "NHWC"),
                ("NHWC seen as NCHW", interleaved.permute(0, 3, 1, 2), "NCHW"),
            ]
            locations = 2 * torch.rand(shape[0], 2) - 1
            for noise in "zero", "uniform", "gaussian":
                options: dict[str, Any] = {"size": (side, side), "offsets": locations, "noise": noise, "seed": 1}
                packed = partial(croplet.extract_glimpse, interleaved, **options)
                for name, images, layout in forms:
                    ours = partial(croplet.extract_glimpse, images, layout=layout, **options)
                    assert (ours() == (packed().transpose(0, 3, 1, 2) if layout == "NCHW" else packed())).all()
                    case = f"{label(shape, side)} {str(dtype).removeprefix('torch.')}, {noise}, {name}"
                    yield race(case, "croplet on packed NHWC", ours, packed, rounds, 0.33)


def main() -> None:
    parts = {"retinas": retinas, "views": views}
    parser = argument_parser(__doc__)
    parser.add_argument("--parts", nargs="*", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    report([result for part in arguments.parts for result in parts[part](arguments.rounds)], arguments)


if __name__ == "__main__":
    main()
