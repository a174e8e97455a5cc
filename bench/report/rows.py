"""The rows of the JPEG performance table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    files: str  # "imagenet", "photos", "all", or one of derived_sets.RECIPES
    workload: str
    floor: float
    options: str = ""  # for croplet-bench jpeg
    avx512_floor: float = 0  # where it is higher
    build: str = "newest"  # or "system": which libjpeg-turbo


NO_RESTARTS = "--only plain"

ROWS = [
    Row("train", "ImageNet `train`", "imagenet", "train", 3, avx512_floor=5.5),
    Row("accurate", "ImageNet `train`, accurate IDCT", "imagenet", "train", 2.7, "--dct-method INTEGER_ACCURATE"),
    Row("center", "ImageNet `center`", "imagenet", "center", 2.3),
    Row("whole", "ImageNet `whole`", "imagenet", "whole", 2.3, avx512_floor=4.3),
    *(Row(f"ratio-{n}", f"ImageNet `train`, ratio {n}", "imagenet", "train", 2.5, f"--ratio {n}") for n in (2, 4, 8)),
    Row("grey", "ImageNet `train`, channels 1", "imagenet", "train", 2.5, "--channels 1"),
    Row("q75", "ImageNet at quality 75 in 4:2:0, `train`", "q75", "train", 2.3, avx512_floor=4.8),
    Row("q75-progressive-train", "The same made progressive, `train`", "q75-progressive", "train", 2.5),
    Row("q75-progressive", "The same made progressive, `whole`", "q75-progressive", "whole", 2.5, avx512_floor=3),
    Row("q75-by-component", "The same with a scan for each component, `train`", "q75-by-component", "train", 2.5),
    Row("thumbnails", "64x64, standard tables, `train`", "thumbnails", "train", 2),
    Row("thumbnails-own", "64x64, own tables, `train`", "thumbnails-own-tables", "train", 1.3),
    Row("thumbnails-system", "64x64, standard tables, system library", "thumbnails", "train", 0, build="system"),
    Row(
        "thumbnails-own-system",
        "64x64, own tables, system library",
        "thumbnails-own-tables",
        "train",
        0,
        build="system",
    ),
    Row("photos-train", "Baseline photos, `train`", "photos", "train", 2.5, "--only plain,restarts --windows 2"),
    Row("photos-whole", "Baseline photos, `whole`", "photos", "whole", 1.8, "--only plain,restarts", avx512_floor=3.5),
    Row("photos-patch", "Photos without restart markers, `patch`", "photos", "patch", 4.5, NO_RESTARTS),
    Row("photos-restarts", "Photos with restart markers, `patch`", "photos", "patch", 20, "--only restarts"),
    Row("photos-progressive", "Progressive photos, `patch`", "photos", "patch", 1.3, "--only progressive"),
    Row(
        "photos-progressive-whole",
        "The slowest progressive photo, `whole`",
        "photos",
        "whole",
        2,
        "--only progressive --per-file",
    ),
    *(Row(name, f"{name.title()} images, `train`", name, "train", 1.5) for name in ("flat", "striped", "tiled")),
    *(Row(name, f"{name.upper()} files, `train`", name, "train", 1.5) for name in ("rgb", "cmyk")),
    Row("worst", "The worst single file and workload", "all", "train,center,patch,whole", 0.9, "--per-file"),
    Row("opened-patch", "Opened photos, a later `patch`", "photos", "patch", 50, f"{NO_RESTARTS} --call opened"),
    Row("opened-tiles", "All 512x512 tiles, opening included", "photos", "tiles", 1 / 1.3, NO_RESTARTS),
    Row(
        "threads-batch", "ImageNet `train` as a batch, 2 threads", "imagenet", "train", 1.8, "--threads 2 --call batch"
    ),
    Row(
        "threads-photo",
        "One photo without restart markers, `whole`, 2 threads",
        "photos",
        "whole",
        1.5,
        f"--threads 2 {NO_RESTARTS}",
    ),
    Row(
        "threads-restarts",
        "One photo with restart markers, `whole`, 2 threads",
        "photos",
        "whole",
        1.5,
        "--threads 2 --only restarts",
    ),
    Row(
        "threads-patch",
        "One photo without restart markers, `patch`, 2 threads",
        "photos",
        "patch",
        0,
        f"--threads 2 {NO_RESTARTS}",
    ),
    Row(
        "threads-progressive",
        "The slowest progressive photo, `whole`, 2 threads",
        "photos",
        "whole",
        1.3,
        "--threads 2 --only progressive --per-file",
    ),
    Row("threads-small", "One 64x64 file, `train`, 2 threads", "thumbnails", "train", 1, "--threads 2"),
]
