"""ImageNet preprocessing for PyTorch models, by torchvision and by croplet."""

from typing import Any

import torch
from torchvision.io import ImageReadMode, decode_jpeg
from torchvision.transforms.v2 import functional

import croplet

SIZE = 224, 224
MEAN, STDDEV = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
NORMALIZED = croplet.ResizeAttrs(layout="NCHW", scale=1 / 255, mean=MEAN, stddev=STDDEV)


def normalize(image: Any) -> Any:
    """Takes a CHW tensor on the 0..255 scale. Scaling the constants saves a pass over it."""
    mean, stddev = ([255 * value for value in values] for values in (MEAN, STDDEV))
    return functional.normalize(image.to(torch.float32), mean, stddev, inplace=True)


def torchvision_recipe(file: Any, window: croplet.Window) -> Any:
    """Resizes while the image is still uint8, which is torchvision's fastest way."""
    return normalize(functional.resized_crop(decode_jpeg(file, ImageReadMode.RGB), *window, SIZE, antialias=True))


def croplet_as_torchvision(files: list[bytes], windows: list[croplet.Window]) -> Any:
    return croplet.decode_crop_resize(
        files, windows, SIZE, antialias=True, attrs=NORMALIZED, dct_method="INTEGER_ACCURATE"
    )
