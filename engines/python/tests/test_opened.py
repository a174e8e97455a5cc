import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal
from samples import window_of

import croplet

FILE = samples.jpeg(256, 384)
WHOLE = croplet.decode_and_crop_jpeg(FILE)
TILES = [(y, x, 64, 128) for y in range(0, 256, 64) for x in range(0, 384, 128)]


def test_crops_equal_those_of_the_bytes():
    with croplet.OpenedJpeg(FILE) as opened:
        assert opened.info(ratio=2) == croplet.read_jpeg_info(FILE, ratio=2)
        assert opened.memory_bytes > 0
        assert_array_equal(opened.crop(), WHOLE)
        assert_array_equal(opened.crop(TILES[1], channels=1), croplet.decode_and_crop_jpeg(FILE, TILES[1], channels=1))
        assert_array_equal(croplet.decode_and_crop_jpeg(opened, TILES[4]), window_of(WHOLE, TILES[4]))


def test_many_windows_fill_one_array():
    tiles = np.zeros((len(TILES), 64, 128, 3), np.uint8)
    crops = croplet.OpenedJpeg(FILE).crop_many(np.array(TILES), out=tiles, threads=2)
    assert [crop.error for crop in crops] == [None] * len(TILES)
    assert_array_equal(tiles, [window_of(WHOLE, tile) for tile in TILES])


def test_batches_mix_opened_files_and_bytes():
    other = samples.jpeg(256, 384, seed=1)
    files, mixed = [FILE, other, other], [croplet.OpenedJpeg(FILE), other, croplet.OpenedJpeg(other)]
    wanted, got = ([crop.image for crop in croplet.decode_and_crop_jpeg_batch(f, TILES[:3])] for f in (files, mixed))
    assert_array_equal(got, wanted)
    wanted, got = (croplet.decode_crop_resize(f, TILES[:3], (20, 30)) for f in (files, mixed))
    assert_array_equal(got, wanted)


def test_a_bad_window_spares_the_others():
    first, good, last = croplet.OpenedJpeg(FILE).crop_many([(0, 0, 257, 1), TILES[0], (0, 0, 1)])
    assert (type(first.error), type(last.error)) == (croplet.BadWindowError, croplet.InvalidArgumentError)
    assert_array_equal(good.image, window_of(WHOLE, TILES[0]))


def test_threads_share_one_file():
    with ThreadPoolExecutor(4) as pool:
        crops = list(pool.map(croplet.OpenedJpeg(FILE).crop, TILES * 20))
    assert_array_equal(crops, [window_of(WHOLE, tile) for tile in TILES * 20])


def test_later_changes_to_the_buffer_do_not_reach_it():
    buffer = bytearray(FILE)
    opened = croplet.OpenedJpeg(buffer)
    buffer[:] = bytes(10)
    assert_array_equal(opened.crop(), WHOLE)


def test_it_pickles():
    assert_array_equal(pickle.loads(pickle.dumps(croplet.OpenedJpeg(FILE))).crop(), WHOLE)


def test_opening_refuses_what_a_decode_would():
    with pytest.raises(croplet.NotJpegError):
        croplet.OpenedJpeg(samples.png())
    with pytest.raises(croplet.OverLimitError):
        croplet.OpenedJpeg(FILE, limits=croplet.Limits(max_pixels=9))


def test_a_closed_file_says_so():
    opened = croplet.OpenedJpeg(FILE)
    opened.close()
    with pytest.raises(croplet.InvalidArgumentError, match="closed"):
        opened.crop()
