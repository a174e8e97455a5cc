"""What the drop-ins share."""

import multiprocessing
import warnings

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal
from PIL import Image

import croplet
from croplet import _dropin
from croplet._report import Fallback, Reason, Tally


@pytest.mark.skipif(not samples.CORPUS.is_dir(), reason="needs the corpus")
def test_every_file_that_is_accepted_has_pillows_pixels():
    compared = 0
    for path in sorted((samples.CORPUS / "variants").iterdir()):
        contents = _dropin.read(path)
        try:
            _dropin.exact_info(contents)
            actual = croplet.decode_and_crop_jpeg(contents, attrs=_dropin.JPEG_ATTRS)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                expected = _dropin.open_image(contents)
        except (Fallback, croplet.Error, Image.UnidentifiedImageError):
            continue
        assert_array_equal(actual, expected, path.name)
        compared += 1
    assert compared > 70


def test_a_progressive_file_needs_all_its_scans():
    contents = samples.jpeg(progressive=True)
    assert _dropin.exact_info(contents).progressive
    starts = [index for index in range(len(contents)) if contents.startswith(b"\xff\xda", index)]
    for start in starts[1:]:
        with pytest.raises(Fallback, match="scans left out"):
            _dropin.exact_info(contents[:start] + b"\xff\xd9")
    assert len(starts) == 10


@pytest.mark.parametrize("progressive", [False, True])
def test_a_thumbnails_end_marker_is_not_the_files(progressive):
    contents = samples.jpeg(progressive=progressive, comment=samples.jpeg(8, 8))
    assert _dropin.exact_info(contents + b"trailer").height == 120
    with pytest.raises(Fallback, match="cut"):
        _dropin.exact_info(contents[:-100])


@pytest.fixture
def pillow_that_resizes(monkeypatch):
    def replace(resize):
        real = Image.Image.resize
        monkeypatch.setattr(Image.Image, "resize", lambda image, size, method: resize(real, image, size, method))
        _dropin.pillow_match.cache_clear()

    yield replace
    _dropin.pillow_match.cache_clear()


def test_an_earlier_pillow_is_recognised(pillow_that_resizes):
    pillow_that_resizes(
        lambda real, image, size, method: real(real(image, (size[0], image.height), method), size, method)
    )
    assert _dropin.pillow_match() == "pillow12"
    _dropin.check_pillow_resize(300, 3)
    with pytest.raises(Fallback):
        _dropin.check_pillow_resize(301, 3)


def test_an_unknown_resize_is_recognised(pillow_that_resizes):
    pillow_that_resizes(lambda real, image, size, _method: real(image, size, Image.HAMMING))
    with pytest.raises(Fallback):
        _dropin.check_pillow_resize(100, 100)


def test_a_normalisation_is_found_only_if_every_bit_is_equal():
    levels, mean, stddev = np.float32(_dropin.LEVELS), np.float32([0.485, 0.456, 0.406]), np.float32([0.2, 0.3, 0.7])

    def find(expected):
        attrs = croplet.ResizeAttrs(match="pillow")
        return _dropin.find_normalization(expected, attrs, 1 / 255, mean.tolist(), stddev.tolist())

    divided = (levels / 255 - mean) / stddev
    assert find(divided).scaling == "divide"
    assert find((levels * np.float32(1 / 255) - mean) / stddev).scaling == "multiply"
    divided[200, 0, 1] = np.nextafter(divided[200, 0, 1], np.float32(0))
    assert find(divided) is None


def count_many(tally):
    for _ in range(20000):
        tally.count_accelerated()
    tally.count_fallback(Fallback(Reason.CMYK))


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_no_count_is_lost_among_processes(start):
    tally = Tally()
    workers = [multiprocessing.get_context(start).Process(target=count_many, args=[tally]) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    report = tally.report([], [])
    assert (report.accelerated, report.fallbacks) == (60000, {"CMYK or YCCK": 3})
