"""Each `match` against the real library, byte for byte."""

import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from samples import CORPUS, ROOT

import croplet

MEAN, STDDEV = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def by_pillow(pixels, size, method):
    """CMYK is the mode of four channels that has no alpha."""
    height, width, channels = pixels.shape
    image = Image.frombytes({1: "L", 3: "RGB", 4: "CMYK"}[channels], (width, height), pixels.tobytes())
    return np.asarray(image.resize(size[::-1], Image.Resampling[method.upper()])).reshape(*size, channels)


def by_pillow12(pixels, size, method):
    """One axis at a time, in the order that Pillow 12.1 always took. data/resize has that release's own results."""
    return by_pillow(by_pillow(pixels, (len(pixels), size[1]), method), size, method)


def by_pytorch(pixels, size, method):
    torch = pytest.importorskip("torch")
    batch = torch.tensor(pixels).permute(2, 0, 1)[None]
    return torch.nn.functional.interpolate(batch, size, mode=method, antialias=True)[0].permute(1, 2, 0).numpy()


def by_opencv(pixels, size, _method):
    cv2 = pytest.importorskip("cv2")
    return cv2.resize(pixels, size[::-1], interpolation=cv2.INTER_LINEAR).reshape(*size, -1)


LIBRARIES = {"pillow": by_pillow, "pillow12": by_pillow12, "pytorch": by_pytorch, "opencv": by_opencv}
PAIRS = [
    (match, method)
    for match in LIBRARIES
    for method in ("bilinear", "bicubic", "lanczos")
    if match != "opencv" or method == "bilinear"
]


@pytest.fixture(scope="module")
def files():
    return [path.read_bytes() for path in [ROOT / "data" / "sample.jpg", *sorted(CORPUS.glob("imagenet/*"))[::25]]]


def training_windows(files):
    infos = map(croplet.read_jpeg_info, files)
    return [croplet.random_window(info.height, info.width, 2, i) for i, info in enumerate(infos)]


@pytest.mark.parametrize("channels", range(1, 7))
def test_opencvs_halving_rounds_by_the_number_of_channels(channels):
    pixels = np.random.default_rng(0).integers(0, 256, (20, 90, channels), np.uint8)
    ours = croplet.resize(pixels[None], (10, 45), match="opencv", dtype="uint8")[0]
    assert_array_equal(ours, by_opencv(pixels, (10, 45), "bilinear"))


@pytest.mark.parametrize(("match", "method"), PAIRS)
def test_noise_of_many_shapes(match, method):
    for seed in range(300):
        random = np.random.default_rng(seed)
        height, width, *size = (int(random.integers(random.choice([4, 20, 70, 400]))) + 1 for _ in range(4))
        # The libraries have special cases for a side that stays and for an exact half.
        height, width = [(size[0], width), (height, size[1]), (2 * size[0], 2 * size[1]), (height, width)][
            min(seed % 10, 3)
        ]
        pixels = random.integers(0, 256, (height, width, random.choice([1, 3, 3, 4])), np.uint8)
        ours = croplet.resize(pixels[None], size, method=method, match=match, dtype="uint8")[0]
        assert_array_equal(ours, LIBRARIES[match](pixels, tuple(size), method), f"seed {seed}", strict=True)


@pytest.mark.parametrize(("match", "method"), PAIRS)
def test_a_large_image_on_threads(match, method):
    pixels = np.random.default_rng(0).integers(0, 256, (1500, 3001, 3), np.uint8)
    ours = croplet.resize(pixels[None], (434, 869), method=method, match=match, dtype="uint8", threads=3)[0]
    assert_array_equal(ours, LIBRARIES[match](pixels, (434, 869), method))


@pytest.mark.parametrize(("match", "method"), PAIRS)
def test_flipped_windows_of_jpeg_files(files, match, method):
    windows, flips = training_windows(files), [i % 2 == 0 for i in range(len(files))]
    batch = croplet.decode_crop_resize(files, windows, (224, 201), flips=flips, method=method, match=match)
    for ours, file, (y, x, height, width), flip in zip(batch, files, windows, flips, strict=True):
        crop = np.asarray(Image.open(io.BytesIO(file)).convert("RGB"))[y : y + height, x : x + width]
        assert_array_equal(ours[:, ::-1] if flip else ours, LIBRARIES[match](crop, (224, 201), method))


def test_normalising_equals_torchvisions_to_the_bit():
    transforms = pytest.importorskip("torchvision.transforms.functional")
    levels = np.arange(256, dtype=np.uint8).repeat(3).reshape(16, 16, 3)
    attrs = croplet.ResizeAttrs(match="pillow", layout="NCHW", scale=1 / 255, mean=MEAN, stddev=STDDEV)
    theirs = transforms.normalize(transforms.to_tensor(levels), MEAN, STDDEV)
    assert_array_equal(croplet.resize(levels[None], (16, 16), attrs=attrs)[0], theirs.numpy(), strict=True)
    halves = croplet.resize(levels[None], (16, 16), attrs=attrs, dtype="float16")[0]
    assert_array_equal(halves, theirs.half().numpy(), strict=True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"method": "bicubic"}, '"bicubic" is not offered with match "tensorflow"'),
        ({"method": "lanczos", "match": "opencv"}, '"lanczos" is not offered with match "opencv"'),
        ({"method": "nearest", "match": "pillow"}, '"lanczos", not "nearest"'),
        ({"match": "skimage"}, '"opencv", not "skimage"'),
    ],
)
def test_what_is_not_offered_is_refused_by_name(options, words):
    with pytest.raises(croplet.InvalidArgumentError, match=words):
        croplet.resize(np.zeros((1, 2, 2, 3), np.uint8), (1, 1), **options)
