"""Times `croplet.transformers.accelerate` beside the image processor that it is given, from JPEG bytes."""

import io
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from comparison import CORPUS, Result, argument_parser, compare, named, read_jpegs, report
from PIL import Image

import croplet.transformers

# Each model's class, its checkpoint's settings where they are not the class's, and the floor for each folder.
MODELS: dict[str, tuple[str, dict[str, Any], dict[str, float]]] = {
    "CLIP": ("CLIPImageProcessor", {}, {"imagenet": 4, "photos": 7}),
    "Qwen2-VL": ("Qwen2VLImageProcessor", {}, {"imagenet": 4, "photos": 5}),
    "DETR": ("DetrImageProcessor", {}, {"imagenet": 2, "photos": 2}),
    "SigLIP": ("SiglipImageProcessor", {}, {}),
    "DeiT": ("DeiTImageProcessor", {}, {}),
    "LLaVA-NeXT": ("LlavaNextImageProcessor", {"size": {"shortest_edge": 336}, "crop_size": 336}, {}),
    "InternVL": ("GotOcr2ImageProcessor", {"size": {"height": 448, "width": 448}, "crop_to_patches": True}, {}),
}


def each(call: Callable[[bytes], object], files: list[bytes]) -> None:
    for file in files:
        call(file)


def time_model(model: str, backend: str, folders: dict[str, list[bytes]], rounds: int) -> Iterator[Result]:
    class_name, settings, floors = MODELS[model]
    processor = getattr(transformers, class_name + ("Pil" if backend == "pil" else ""))(**settings)
    ours = partial(croplet.transformers.accelerate(processor), return_tensors="pt")

    def theirs(file: bytes) -> Any:
        return processor(Image.open(io.BytesIO(file)).convert("RGB"), return_tensors="pt")

    peer = f"{named('transformers', 'transformers')}, {backend}"
    for folder, files in folders.items():
        for index, file in enumerate(files):
            if not torch.equal(ours(file)["pixel_values"], theirs(file)["pixel_values"]):
                sys.exit(f"{model}: croplet's result for file {index} of {folder} differs from the processor's")
        passes = partial(each, ours, files), partial(each, theirs, files)
        yield compare(f"{folder}: {model}", peer, *passes, items=len(files), rounds=rounds, floor=floors.get(folder))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("folders", type=Path, nargs="*", default=[CORPUS / "imagenet", CORPUS / "photos"])
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--backend", choices=["torchvision", "pil"], default="torchvision")
    parser.add_argument("--files", type=int, help="take at most this many from each folder")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    folders = {folder.name: read_jpegs(folder)[: arguments.files] for folder in arguments.folders}
    results = [
        row for model in arguments.models for row in time_model(model, arguments.backend, folders, arguments.rounds)
    ]
    report(results, arguments)


if __name__ == "__main__":
    main()
