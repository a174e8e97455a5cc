import numpy as np
import pytest
import samples
from numpy.testing import assert_allclose, assert_array_equal

import croplet

FILES = [samples.jpeg(), samples.jpeg(90, 70, seed=1, mode="L")]
WINDOWS = [(10, 21, 64, 99), None]
SIZE = (24, 32)
PLAIN = croplet.decode_crop_resize(FILES, WINDOWS, SIZE)


@pytest.mark.parametrize("antialias", [False, True])
def test_it_is_a_crop_and_then_a_resize(antialias):
    crops = [
        croplet.decode_and_crop_jpeg(file, window, channels=3) for file, window in zip(FILES, WINDOWS, strict=True)
    ]
    expected = np.concatenate([croplet.resize(crop[None], SIZE, antialias) for crop in crops])
    assert (expected.shape, expected.dtype) == ((2, 24, 32, 3), np.float32)
    assert_array_equal(croplet.decode_crop_resize(FILES, WINDOWS, SIZE, antialias), expected, strict=True)


def test_flips_layout_type_and_normalisation():
    mean, stddev = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
    attrs = croplet.ResizeAttrs().with_layout("NCHW").with_dtype("float16").with_scale(1 / 255).with_mean(mean)
    images = croplet.decode_crop_resize(
        FILES, WINDOWS, SIZE, flips=[True, False], attrs=attrs, stddev=stddev, threads=2
    )
    expected = (np.stack([PLAIN[0, :, ::-1], PLAIN[1]]) / 255 - mean) / stddev
    assert images.dtype == np.float16
    assert_allclose(images, expected.transpose(0, 3, 1, 2), atol=2e-3)


@pytest.mark.parametrize("library", ["numpy", "torch", "tensorflow"])
def test_a_librarys_own_type_names_the_dtype(library):
    dtype = pytest.importorskip(library).float16
    assert croplet.decode_crop_resize(FILES, None, SIZE, dtype=dtype).dtype == np.float16


def test_jpeg_attributes_apply():
    bgr = croplet.decode_crop_resize(FILES, WINDOWS, SIZE, jpeg_attrs=croplet.JpegAttrs(bgr=True))
    assert_array_equal(bgr, PLAIN[..., ::-1])
    assert croplet.decode_crop_resize(FILES, None, SIZE, channels=1, dtype="uint8").shape == (2, 24, 32, 1)


def test_failed_items_are_reported_and_zeroed():
    files = [samples.cut(FILES[0]), FILES[0], FILES[0]]
    windows = [None, WINDOWS[0], (0, 0, 2**40, 1)]
    images, errors = croplet.try_decode_crop_resize(files, windows, SIZE, out=np.ones((3, *SIZE, 3), np.float32))
    assert [error and type(error) for error in errors] == [croplet.TruncatedError, None, croplet.BadWindowError]
    assert_array_equal(images, [0 * PLAIN[0], PLAIN[0], 0 * PLAIN[0]])
    with pytest.raises(croplet.BadWindowError, match=r"^item 1: "):
        croplet.decode_crop_resize(files[1:], windows[1:], SIZE)


@pytest.mark.parametrize(
    "options",
    [{"size": (0, 8)}, {"size": (2**32 + 8, 8)}, {"mean": (1, 2)}, {"stddev": 0}, {"ratio": 3}, {"flips": [1]}],
)
def test_bad_arguments_fail_the_whole_call(options):
    with pytest.raises(croplet.InvalidArgumentError):
        croplet.try_decode_crop_resize(FILES, None, **{"size": SIZE} | options)


def test_an_empty_batch():
    assert croplet.decode_crop_resize([], [], SIZE).shape == (0, 24, 32, 3)


def test_center_window():
    assert croplet.center_window(256, 512) == croplet.Window(y=16, x=144, height=224, width=224)
    with pytest.raises(croplet.InvalidArgumentError, match="fraction"):
        croplet.center_window(256, 512, 1.5)


def test_random_windows_follow_their_seed_and_ranges():
    windows = [croplet.random_window(300, 400, 7, index, min_area=0.5) for index in range(100)]
    assert windows[3] == croplet.random_window(300, 400, seed=7, index=3, min_area=0.5)
    assert len(set(windows)) > 90
    assert all(y + h <= 300 and x + w <= 400 and h * w > 0.49 * 120_000 for y, x, h, w in windows)
    assert 30 < sum(croplet.random_flip(7, index) for index in range(100)) < 70
