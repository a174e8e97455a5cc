"""Times resizes on one thread, beside the libraries whose bytes croplet reproduces.

Images in memory go from uint8 to uint8 with the bicubic filter. Files go from their bytes to uint8: through a training
window and the bicubic filter to 224x224, or as OpenCV letterboxes them to 640x640.
"""

import io
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

import cv2
import cykooz_resizer as fir
import numpy as np
import torch
from comparison import CORPUS, Result, argument_parser, compare, named, read_jpegs, report
from PIL import Image
from recipes import SIZE
from torchvision.io import ImageReadMode, decode_jpeg
from torchvision.transforms.v2 import InterpolationMode, functional

import croplet

Size = tuple[int, int]
Match = Literal["pillow", "pytorch"]

PHOTO = Path(__file__).resolve().parents[2] / "data" / "sample.jpg"
# The source's size, the result's, and the calls in a round.
IN_MEMORY: list[tuple[Size, Size, int]] = [((375, 500), (224, 224), 100), ((3000, 4000), (868, 1148), 3)]
IN_MEMORY_FLOOR, TORCHVISION_FLOOR, OPENCV_FLOOR = 1.5, 3, 3
BOX_SIDE, BOX_GREY = 640, 114
PILLOW_FLOORS = {"imagenet": 5, "photos": 6}


def repeated(call: Callable[[], object], times: int) -> Callable[[], None]:
    def run() -> None:
        for _ in range(times):
            call()

    return run


def by_fast_image_resize(pixels: Any, size: Size) -> Callable[[], object]:
    """Its weights are its own, so its bytes are not compared. It is spared allocating its result."""
    source = fir.ImageData(pixels.shape[1], pixels.shape[0], fir.PixelType.U8x3, pixels.tobytes())
    options = fir.ResizeOptions(resize_alg=fir.ResizeAlg.convolution(fir.FilterType.catmull_rom))
    return partial(fir.Resizer().resize, source, fir.ImageData(size[1], size[0], fir.PixelType.U8x3), options)


def in_memory(source_size: Size, size: Size, calls: int, rounds: int) -> Iterator[Result]:
    image = Image.open(PHOTO).resize(source_size[::-1])
    pixels = np.array(image)
    # With the channels last in memory, PyTorch is at its fastest.
    tensor = torch.from_numpy(pixels[None]).permute(0, 3, 1, 2)
    by_pytorch = partial(torch.nn.functional.interpolate, tensor, size, mode="bicubic", antialias=True)
    by_pillow = partial(image.resize, size[::-1], Image.Resampling.BICUBIC)

    def ours(match: Match) -> Any:
        return croplet.resize(pixels[None], size, method="bicubic", match=match, dtype="uint8")[0]

    if (ours("pytorch") != by_pytorch()[0].permute(1, 2, 0).numpy()).any() or (ours("pillow") != by_pillow()).any():
        sys.exit("croplet's result differs from the peer's")
    peers: list[tuple[Match, str, Callable[[], object], float | None]] = [
        ("pytorch", named("PyTorch", "torch"), by_pytorch, IN_MEMORY_FLOOR),
        ("pytorch", named("cykooz.resizer", "cykooz.resizer"), by_fast_image_resize(pixels, size), IN_MEMORY_FLOOR),
        ("pillow", named("Pillow", "pillow"), by_pillow, None),
    ]
    for match, peer, theirs, floor in peers:
        case = "{}x{} to {}x{} in memory, {}".format(*source_size, *size, match)
        passes = repeated(partial(ours, match), calls), repeated(theirs, calls)
        yield compare(case, peer, *passes, items=calls, rounds=rounds, floor=floor)


def pillow_recipe(file: bytes, window: croplet.Window) -> Any:
    y, x, height, width = window
    image = Image.open(io.BytesIO(file))
    # Converting an image that is RGB already would only copy it.
    image = image if image.mode == "RGB" else image.convert("RGB")
    return image.crop((x, y, x + width, y + height)).resize(SIZE[::-1], Image.Resampling.BICUBIC)


def torchvision_recipe(file: Any, window: croplet.Window) -> Any:
    image = decode_jpeg(file, ImageReadMode.RGB)
    return functional.resized_crop(image, *window, SIZE, InterpolationMode.BICUBIC, antialias=True).permute(1, 2, 0)


def from_files(folder: Path, rounds: int) -> Iterator[Result]:
    files = read_jpegs(folder)
    infos = list(map(croplet.read_jpeg_info, files))
    windows = [croplet.random_window(info.height, info.width, 1, i) for i, info in enumerate(infos)]
    tensors = [torch.frombuffer(bytearray(file), dtype=torch.uint8) for file in files]

    def ours(match: Match) -> list[Any]:
        return [
            croplet.decode_crop_resize([file], [window], SIZE, method="bicubic", match=match, dtype="uint8")[0]
            for file, window in zip(files, windows, strict=True)
        ]

    def theirs(match: Match) -> list[Any]:
        recipe, sources = (pillow_recipe, files) if match == "pillow" else (torchvision_recipe, tensors)
        return list(map(recipe, sources, windows))

    peers: list[tuple[Match, str, float | None]] = [
        ("pillow", named("Pillow", "pillow"), PILLOW_FLOORS.get(folder.name)),
        ("pytorch", named("torchvision", "torchvision"), TORCHVISION_FLOOR),
    ]
    for match, peer, floor in peers:
        for index, (info, our, their) in enumerate(zip(infos, ours(match), theirs(match), strict=True)):
            # The manual lists how CMYK and YCCK files decode otherwise.
            if info.color_space not in ("CMYK", "YCCK") and not np.array_equal(our, their):
                sys.exit(f"croplet's result for file {index} differs from that of {peer}")
        case = f"{folder.name}: decode + crop + resize, {match}"
        passes = partial(ours, match), partial(theirs, match)
        yield compare(case, peer, *passes, items=len(files), rounds=rounds, floor=floor)


def opencv_letterbox(file: bytes) -> Any:
    pixels = cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_COLOR)
    scale = min(BOX_SIDE / side for side in pixels.shape[:2])
    height, width = (round(side * scale) for side in pixels.shape[:2])
    borders = [(BOX_SIDE - side + odd) // 2 for side in (height, width) for odd in (0, 1)]
    return cv2.copyMakeBorder(cv2.resize(pixels, (width, height)), *borders, cv2.BORDER_CONSTANT, value=[BOX_GREY] * 3)


def letterboxes(folder: Path, rounds: int) -> Result:
    files = read_jpegs(folder)
    attrs = croplet.ResizeAttrs(match="opencv", fit="letterbox", pad_value=BOX_GREY, dtype="uint8")

    def ours(file: bytes) -> Any:
        return croplet.decode_crop_resize(
            [file], None, (BOX_SIDE, BOX_SIDE), attrs=attrs, bgr=True, apply_orientation=True
        )[0]

    def each(recipe: Callable[[bytes], object]) -> None:
        for file in files:
            recipe(file)

    for index, file in enumerate(files):
        if croplet.read_jpeg_info(file).file_components < 4 and not np.array_equal(ours(file), opencv_letterbox(file)):
            sys.exit(f"croplet's letterbox of file {index} differs from OpenCV's")
    peer, passes = named("OpenCV", "opencv-python-headless"), (partial(each, ours), partial(each, opencv_letterbox))
    return compare(
        f"{folder.name}: decode + letterbox", peer, *passes, items=len(files), rounds=rounds, floor=OPENCV_FLOOR
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("folders", type=Path, nargs="*", default=[CORPUS / name for name in PILLOW_FLOORS])
    parser.add_argument("--only", choices=["memory", "files"])
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)

    results: list[Result] = []
    if arguments.only != "files":
        for case in IN_MEMORY:
            results += in_memory(*case, arguments.rounds)
    if arguments.only != "memory":
        for folder in arguments.folders:
            results += [*from_files(folder, arguments.rounds), letterboxes(folder, arguments.rounds)]
    report(results, arguments)


if __name__ == "__main__":
    main()
