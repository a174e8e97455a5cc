import array
import io
import mmap
from pathlib import Path

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps
from samples import AS_PILLOW, window_of

import croplet

FILE = samples.jpeg()
WINDOW = (10, 21, 64, 99)
CROP = window_of(samples.pillow_decode(FILE), WINDOW)


@pytest.mark.parametrize("options", [{}, {"subsampling": 0}, {"progressive": True}, {"mode": "L"}], ids=str)
def test_a_crop_is_the_slice_of_pillows_decode(options):
    file = samples.jpeg(**options)
    whole = samples.pillow_decode(file)
    assert_array_equal(croplet.decode_and_crop_jpeg(file, **AS_PILLOW), whole, strict=True)
    assert_array_equal(croplet.decode_and_crop_jpeg(file, WINDOW, **AS_PILLOW), window_of(whole, WINDOW), strict=True)


def test_the_result_is_an_ordinary_array():
    flags = croplet.decode_and_crop_jpeg(FILE, WINDOW).flags
    assert (flags.owndata, flags.writeable, flags.c_contiguous) == (True, True, True)


def test_tensorflows_arguments_work_by_position_and_by_name():
    by_position = croplet.decode_and_crop_jpeg(FILE, [1, 2, 30, 40], 1, 2, False, False, 1, "INTEGER_FAST", "decode")
    by_name = croplet.decode_and_crop_jpeg(
        contents=FILE, crop_window=[1, 2, 30, 40], channels=1, ratio=2, name="decode"
    )
    assert by_position.shape == (30, 40, 1)
    assert_array_equal(by_position, by_name)


def test_bgr_reverses_the_channels():
    assert_array_equal(croplet.decode_and_crop_jpeg(FILE, WINDOW, bgr=True, **AS_PILLOW), CROP[..., ::-1])


def mapped(contents):
    memory = mmap.mmap(-1, len(contents))
    memory.write(contents)
    return memory


@pytest.mark.parametrize(
    "wrap",
    [
        bytearray,
        memoryview,
        mapped,
        np.bytes_,
        lambda file: array.array("B", file),
        lambda file: io.BytesIO(file).getbuffer(),
        lambda file: np.frombuffer(file, np.uint8),
        lambda file: np.frombuffer(file, np.uint8).repeat(2)[::2],
        lambda file: np.array(file, object),
    ],
)
def test_any_buffer_holds_the_file(wrap):
    assert_array_equal(croplet.decode_and_crop_jpeg(wrap(FILE), WINDOW, **AS_PILLOW), CROP)


@pytest.mark.parametrize("contents", ["photo.jpg", Path("photo.jpg"), None, 7, np.zeros(8), np.array([FILE], object)])
def test_what_is_not_bytes_is_a_type_error(contents):
    with pytest.raises(TypeError):
        croplet.decode_and_crop_jpeg(contents)


@pytest.mark.parametrize("wrap", [list, np.int32, np.uint64, croplet.Window._make, lambda w: list(np.int16(w))])
def test_any_four_integers_are_a_window(wrap):
    assert_array_equal(croplet.decode_and_crop_jpeg(FILE, wrap(WINDOW), **AS_PILLOW), CROP)


@pytest.mark.parametrize(
    ("window", "error"),
    [
        ((0, 0, 121, 1), croplet.BadWindowError),
        ((0, 0, 0, 1), croplet.BadWindowError),
        ((-1, 0, 1, 1), croplet.BadWindowError),
        ((0, 0, 2**31 - 1, 2**31 - 1), croplet.BadWindowError),
        ((0, 0, 2**32 + 8, 8), croplet.BadWindowError),
        ((-(2**31),) * 4, croplet.BadWindowError),
        ((0, 0, 2**70, 8), croplet.InvalidArgumentError),
        ((0, 0, 8), croplet.InvalidArgumentError),
        ((0, 0, 8.5, 8), TypeError),
        (8, TypeError),
    ],
)
def test_a_bad_window_is_refused(window, error):
    with pytest.raises(error, match="window"):
        croplet.decode_and_crop_jpeg(FILE, window)


def twelve_bit(contents):
    precision = contents.index(b"\xff\xc0") + 4
    return contents[:precision] + b"\x0c" + contents[precision + 1 :]


@pytest.mark.parametrize(
    ("contents", "options", "error", "words"),
    [
        (FILE, {"ratio": 3}, croplet.InvalidArgumentError, "ratio.*3"),
        (FILE, {"threads": -1}, croplet.InvalidArgumentError, "threads.*-1"),
        (FILE, {"limits": croplet.Limits(max_scans=0)}, croplet.InvalidArgumentError, "max_scans"),
        (samples.png(), {}, croplet.NotJpegError, "PNG"),
        (samples.cut(FILE), {}, croplet.TruncatedError, "try_recover_truncated|acceptable_fraction"),
        (samples.damaged(FILE), {}, croplet.CorruptError, "tolerate_damage"),
        (twelve_bit(FILE), {}, croplet.UnsupportedError, "12"),
        (FILE, {"limits": croplet.Limits(max_pixels=19199)}, croplet.OverLimitError, "19199"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_each_status_has_its_exception(contents, options, error, words):
    with pytest.raises(error, match=words):
        croplet.decode_and_crop_jpeg(contents, **options)
    assert_array_equal(croplet.decode_and_crop_jpeg(FILE, WINDOW, **AS_PILLOW), CROP)


def test_exact_rows_come_with_success_and_failure():
    assert croplet.try_decode_and_crop_jpeg(FILE, WINDOW).exact_rows == 64
    failed = croplet.try_decode_and_crop_jpeg(samples.cut(FILE))
    accepted = croplet.try_decode_and_crop_jpeg(samples.cut(FILE), acceptable_fraction=0.25)
    rows = accepted.exact_rows
    assert isinstance(failed.error, croplet.TruncatedError)
    assert 30 <= failed.exact_rows == rows < 120
    assert_array_equal(accepted.image[:rows], croplet.decode_and_crop_jpeg(FILE)[:rows])
    assert not accepted.image[rows:].any()


@pytest.mark.parametrize("threads", [1, 3, 0])
def test_a_batch_has_an_outcome_for_each_item(threads):
    files = [FILE, b"", samples.cut(FILE), FILE, FILE, FILE]
    windows = [WINDOW, None, None, (0, 0, 500, 1), (0, 0, 2**40, 1), None]
    crops = croplet.decode_and_crop_jpeg_batch(iter(files), windows, threads=threads, **AS_PILLOW)
    errors = [croplet.NotJpegError, croplet.TruncatedError, croplet.BadWindowError, croplet.BadWindowError]
    assert [crop.error and type(crop.error) for crop in crops] == [None, *errors, None]
    assert_array_equal(crops[0].image, CROP)
    assert_array_equal(crops[5].image, samples.pillow_decode(FILE))
    with pytest.raises(croplet.TruncatedError):
        _ = crops[2].image


def test_a_batch_checks_its_lists():
    assert croplet.decode_and_crop_jpeg_batch([]) == []
    with pytest.raises(croplet.InvalidArgumentError, match="1 entries for a batch of 2"):
        croplet.decode_and_crop_jpeg_batch([FILE, FILE], [WINDOW])
    with pytest.raises(TypeError, match="list of files"):
        croplet.decode_and_crop_jpeg_batch(FILE)


def test_info():
    info = croplet.read_jpeg_info(samples.jpeg(101, 50, progressive=True, orientation=6), ratio=2, channels=1)
    assert info == (51, 25, 1, 101, 50, 3, "YCbCr", ((2, 2), (1, 1), (1, 1)), True, False, 0, 6)
    assert info.shape == (51, 25, 1)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_on_request_as_pillow_does(orientation):
    file = samples.jpeg(45, 70, orientation=orientation)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(file))))
    assert croplet.read_jpeg_info(file, apply_orientation=True).shape == upright.shape
    crop = croplet.decode_and_crop_jpeg(file, (3, 5, 30, 37), apply_orientation=True, **AS_PILLOW)
    assert_array_equal(crop, upright[3:33, 5:42])
    assert_array_equal(croplet.decode_and_crop_jpeg(file, **AS_PILLOW), samples.pillow_decode(file))
