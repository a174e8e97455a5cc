"""The resize against the real TensorFlow, Pillow and torchvision."""

import io

import numpy as np
import pytest
from PIL import Image
from samples import CORPUS, FAULTS

import croplet

SIZES = [(224, 224), (37, 301), (1, 1), (500, 64)]
MEAN, STDDEV = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def noise_file(height, width, mode, **options):
    pixels = np.random.default_rng(height).integers(0, 256, (height, width, 3), np.uint8)
    file = io.BytesIO()
    Image.fromarray(pixels).convert(mode).save(file, "JPEG", quality=90, **options)
    return file.getvalue()


@pytest.fixture(scope="module")
def samples():
    """Files with a training window in each."""
    files = [
        noise_file(375, 500, "RGB"),
        noise_file(19, 23, "RGB", subsampling=0),
        noise_file(260, 200, "L"),
        noise_file(1500, 3100, "RGB", progressive=True),
    ]
    files += [path.read_bytes() for path in sorted(CORPUS.glob("imagenet/*"))[::25]]
    infos = map(croplet.read_jpeg_info, files)
    return files, [croplet.random_window(info.height, info.width, 1, i) for i, info in enumerate(infos)]


def largest_difference(ours, theirs):
    assert ours.shape == tuple(theirs.shape)
    return np.abs(ours.astype(np.float64) - np.asarray(theirs)).max()


@pytest.mark.parametrize("size", SIZES)
def test_bilinear_matches_tensorflow(samples, size):
    tf = pytest.importorskip("tensorflow")
    for ours, file, window in zip(croplet.decode_crop_resize(*samples, size), *samples, strict=True):
        crop = croplet.decode_and_crop_jpeg(file, window, channels=3)
        assert largest_difference(ours, tf.image.resize(crop, size)) < 0.01


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize(("half_pixel_centers", "align_corners"), [(True, False), (False, False), (False, True)])
def test_every_mode_matches_resize_bilinear(dtype, half_pixel_centers, align_corners):
    tf = pytest.importorskip("tensorflow")
    attrs = {"half_pixel_centers": half_pixel_centers, "align_corners": align_corners}
    for shape in (2, 31, 47, 3), (1, 1, 9, 1), (1, 5, 30011, 4), (1, 9001, 2, 7):
        images = np.random.default_rng(0).uniform(0, 256, shape).astype(dtype)
        for size in SIZES:
            theirs = tf.raw_ops.ResizeBilinear(images=images, size=size, **attrs)
            assert largest_difference(croplet.resize(images, size, **attrs), theirs) < 0.01


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("size", SIZES)
def test_antialias_matches_pillow(samples, size, dtype):
    batch = croplet.decode_crop_resize(*samples, size, antialias=True, dct_method="INTEGER_ACCURATE", dtype=dtype)
    for ours, file, (y, x, height, width) in zip(batch, *samples, strict=True):
        crop = Image.open(io.BytesIO(file)).convert("RGB").crop((x, y, x + width, y + height))
        assert largest_difference(ours, np.asarray(crop.resize(size[::-1], Image.Resampling.BILINEAR))) <= 1


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_a_training_batch_matches_torchvision(samples, dtype):
    torch = pytest.importorskip("torch")
    torchvision = pytest.importorskip("torchvision")
    transforms = pytest.importorskip("torchvision.transforms.v2.functional")
    flips = [croplet.random_flip(1, i) for i in range(len(samples[0]))]
    attrs = croplet.ResizeAttrs(antialias=True, layout="NCHW", dtype=dtype, scale=1 / 255, mean=MEAN, stddev=STDDEV)
    batch = croplet.decode_crop_resize(*samples, (224, 224), flips=flips, attrs=attrs, dct_method="INTEGER_ACCURATE")
    levels = np.reshape(STDDEV, (3, 1, 1)) * 255
    for ours, flip, file, window in zip(batch, flips, *samples, strict=True):
        image = torchvision.io.decode_jpeg(torch.frombuffer(bytearray(file), dtype=torch.uint8), mode="RGB")
        image = transforms.resized_crop(image, *window, [224, 224], antialias=True)
        image = transforms.horizontal_flip(image) if flip else image
        theirs = transforms.normalize(image / 255, MEAN, STDDEV).numpy()
        assert largest_difference(ours * levels, theirs * levels) < (1.0001 if dtype == "float32" else 1.06)


def test_a_shorter_side_gives_torchvisions_evaluation_recipe(samples):
    transforms = pytest.importorskip("torchvision.transforms")
    recipe = transforms.Compose([transforms.Resize(256), transforms.CenterCrop(224)])
    for file in [(FAULTS / "checks-375x500.jpg").read_bytes(), *samples[0]]:
        (ours,) = croplet.decode_crop_resize([file], None, 224, match="pillow", shorter_side=256)
        theirs = np.asarray(recipe(Image.open(io.BytesIO(file)).convert("RGB")))
        assert largest_difference(ours, theirs) == 0


def test_random_windows_are_distributed_as_torchvisions():
    torch = pytest.importorskip("torch")
    transforms = pytest.importorskip("torchvision.transforms")
    torch.manual_seed(0)
    image, draws = torch.empty(1, 375, 500), range(20000)
    theirs = [transforms.RandomResizedCrop.get_params(image, (0.08, 1), (3 / 4, 4 / 3)) for _ in draws]
    ours = [croplet.random_window(375, 500, 0, i) for i in draws]
    quantiles = [0.1, 0.3, 0.5, 0.7, 0.9]
    assert largest_difference(np.quantile(ours, quantiles, axis=0), np.quantile(theirs, quantiles, axis=0)) < 7
