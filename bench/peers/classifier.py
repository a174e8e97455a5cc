"""Counts how often a pretrained classifier gives the same answer after croplet's preprocessing as after a peer's."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tensorflow as tf
import timm
import torch
from comparison import CORPUS, read_jpegs
from recipes import NORMALIZED, SIZE, croplet_as_torchvision, normalize, torchvision_recipe

import croplet

# From a file and a window to a normalised CHW image.
Recipe = Callable[[bytes, croplet.Window], Any]


def by_torchvision(file: bytes, window: croplet.Window) -> Any:
    return torchvision_recipe(torch.frombuffer(bytearray(file), dtype=torch.uint8), window)


def by_tensorflow(file: bytes, window: croplet.Window) -> Any:
    image = tf.image.resize(tf.io.decode_and_crop_jpeg(file, window, channels=3), SIZE)
    return normalize(torch.from_numpy(image.numpy()).permute(2, 0, 1))


PAIRS: dict[str, tuple[Recipe, Recipe]] = {
    "torchvision": (lambda file, window: croplet_as_torchvision([file], [window])[0], by_torchvision),
    "TensorFlow": (
        lambda file, window: croplet.decode_crop_resize([file], [window], SIZE, attrs=NORMALIZED)[0],
        by_tensorflow,
    ),
}


def probabilities(model: Any, recipe: Recipe, files: list[bytes]) -> Any:
    """One row for each file's central window."""
    rows = []
    for file in files:
        info = croplet.read_jpeg_info(file)
        image = torch.as_tensor(recipe(file, croplet.center_window(info.height, info.width)))
        with torch.inference_mode():
            rows.append(model(image[None]).softmax(1))
    return torch.cat(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=CORPUS / "imagenet")
    parser.add_argument("--model", default="timm/resnet18.a1_in1k", help="a timm model on Hugging Face")
    arguments = parser.parse_args()
    files = read_jpegs(arguments.folder)
    model = timm.create_model(f"hf_hub:{arguments.model}", pretrained=True).eval()

    print("| Against | Same top class | Largest change of a probability |\n|---|--:|--:|")
    for peer, recipes in PAIRS.items():
        ours, theirs = (probabilities(model, recipe, files) for recipe in recipes)
        same = int((ours.argmax(1) == theirs.argmax(1)).sum())
        print(f"| {peer} | {same} of {len(files)} | {(ours - theirs).abs().max():.4f} |", flush=True)


if __name__ == "__main__":
    main()
