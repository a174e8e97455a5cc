"""Compares croplet's preprocessing with a peer's: how far apart the pixels are, and a pretrained classifier's answers.

torchvision's side is its unmodified evaluation recipe, which chooses its own window.
"""

import argparse
import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tensorflow as tf
import timm
import torch
from comparison import CORPUS, read_jpegs
from PIL import Image
from recipes import NORMALIZED, SIZE, STDDEV, croplet_as_torchvision, normalize
from torchvision.models import ResNet18_Weights

import croplet

# From a file to a normalised CHW image.
Recipe = Callable[[bytes], Any]

# Resize(256), CenterCrop(224) and normalising.
TORCHVISION_PRESET = ResNet18_Weights.IMAGENET1K_V1.transforms()


def central_square(file: bytes) -> croplet.Window:
    info = croplet.read_jpeg_info(file)
    return croplet.center_window(info.height, info.width)


def by_torchvision(file: bytes) -> Any:
    """Opens the file as torchvision's ImageFolder does."""
    return TORCHVISION_PRESET(Image.open(io.BytesIO(file)).convert("RGB"))


def by_tensorflow(file: bytes) -> Any:
    image = tf.image.resize(tf.io.decode_and_crop_jpeg(file, central_square(file), channels=3), SIZE)
    return normalize(torch.from_numpy(image.numpy()).permute(2, 0, 1))


PAIRS: dict[str, tuple[Recipe, Recipe]] = {
    "torchvision, its own recipe": (
        lambda file: croplet_as_torchvision([file], [central_square(file)])[0],
        by_torchvision,
    ),
    "TensorFlow, the same window": (
        lambda file: croplet.decode_crop_resize([file], [central_square(file)], SIZE, attrs=NORMALIZED)[0],
        by_tensorflow,
    ),
}


def compare(model: Any, recipes: tuple[Recipe, Recipe], file: bytes) -> list[float]:
    """Whether the top class is the same, the largest change of a probability, and the mean and largest in levels."""
    images = torch.stack([torch.as_tensor(recipe(file)) for recipe in recipes])
    levels = (images[0] - images[1]).abs() * 255 * torch.tensor(STDDEV)[:, None, None]
    with torch.inference_mode():
        ours, theirs = model(images).softmax(1)
    figures = ours.argmax() == theirs.argmax(), (ours - theirs).abs().max(), levels.mean(), levels.max()
    return list(map(float, figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=CORPUS / "imagenet")
    parser.add_argument("--model", default="timm/resnet18.a1_in1k", help="a timm model on Hugging Face")
    arguments = parser.parse_args()
    files = read_jpegs(arguments.folder)
    model = timm.create_model(f"hf_hub:{arguments.model}", pretrained=True).eval()

    print("| Against | Same top class | Largest change of a probability | Levels apart, mean | Levels apart, most |")
    print("|---|--:|--:|--:|--:|")
    for peer, recipes in PAIRS.items():
        same, change, mean, most = torch.tensor([compare(model, recipes, file) for file in files]).T
        agreement = f"{same.sum():.0f} of {len(files)} | {change.max():.4f}"
        print(f"| {peer} | {agreement} | {mean.mean():.2f} | {most.max():.0f} |", flush=True)


if __name__ == "__main__":
    main()
