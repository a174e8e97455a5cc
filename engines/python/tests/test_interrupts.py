"""Ctrl-C during a batch, and the slices that let it in."""

import contextlib
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal

import croplet

LARGE_FILE = samples.jpeg(1000, 1000, progressive=True)
LARGE_IMAGE = np.ones((1, 2000, 2000, 3), np.float32)
COUNT = 20000  # of items that each take a millisecond or so


@contextlib.contextmanager
def frequent_signals(handler):
    previous = signal.signal(signal.SIGALRM, lambda *_: handler())
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def crop_files(out, threads):
    croplet.decode_and_crop_jpeg_batch([LARGE_FILE] * COUNT, [(990, 0, 4, 4)] * COUNT, out=out, threads=threads)


def resize_files(out, threads):
    croplet.decode_crop_resize([LARGE_FILE] * COUNT, None, (4, 4), dtype="uint8", out=out, threads=threads)


def fit_files(out, threads):
    croplet.decode_and_fit([LARGE_FILE] * COUNT, shorter_side=4, dtype="uint8", out=out, threads=threads)


def extract_glimpses(out, threads):
    arguments = ([argument] * COUNT for argument in (LARGE_IMAGE, (4, 4), [[1, 1]]))
    croplet.extract_glimpse_batch(*arguments, out=out[:, None], threads=threads)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("call", "dtype"),
    [(crop_files, np.uint8), (resize_files, np.uint8), (fit_files, np.uint8), (extract_glimpses, np.float32)],
)
def test_an_interrupt_leaves_the_rest_of_a_batch_undone(call, dtype, threads):
    out = np.zeros((COUNT, 4, 4, 3), dtype)

    def interrupt_once_begun():
        if out[0].any():
            signal.signal(signal.SIGALRM, signal.SIG_IGN)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), frequent_signals(interrupt_once_begun):
        call(out, threads)
    assert not out[COUNT // 2 :].any()
    assert croplet.decode_and_crop_jpeg(LARGE_FILE, (0, 0, 4, 4), threads=threads).any()


def in_one_piece(call):
    """Only the main thread slices its batches."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(call).result()


def described(outcomes):
    return [repr(outcome.error) if outcome.error else outcome.image.tobytes() for outcome in outcomes]


@pytest.mark.parametrize("threads", [0, 1, 2])
def test_slices_change_no_result(threads):
    # Bytes after the end cost nothing to decode, but make the batch look long enough to slice.
    good = [samples.jpeg(40, 50, seed) + bytes(10**6) for seed in range(5)]
    files = [*good, samples.png(), good[0][:900]] * 100
    windows = [(i % 30, i % 41, 10, 10) for i in range(len(files))]

    def resize():
        images, errors = croplet.try_decode_crop_resize(files, windows, (7, 9), threads=threads)
        return images.tobytes(), repr(errors)

    def crop():
        return described(croplet.decode_and_crop_jpeg_batch(files, windows, threads=threads))

    assert resize() == in_one_piece(resize)
    assert crop() == in_one_piece(crop)


@pytest.mark.parametrize("threads", [1, 2])
def test_slices_change_no_seeded_noise(threads):
    noisy = np.random.default_rng(1).random((2, 9, 9, 3), np.float32), (4, 4), [[1, 1], [-1, 0]]
    looks_slow = LARGE_IMAGE, (2, 2), [[0, 0]]
    over_memory = np.arange(40000, dtype=np.float32).reshape(1, 1, 2, -1), (1, 1), [[9, 9]]
    arguments = list(zip(*[noisy, looks_slow, over_memory] * 400, strict=True))
    options = {"noise": "gaussian", "seed": 7, "limits": croplet.Limits(max_memory_bytes=10**4), "threads": threads}

    def extract():
        return described(croplet.extract_glimpse_batch(*arguments, **options))

    assert "OverLimitError" in extract()[2]
    assert extract() == in_one_piece(extract)


def test_a_handler_that_calls_croplet_and_returns_does_not_disturb_the_batch():
    files, limits = [LARGE_FILE] * 250, croplet.Limits(max_pixels=10**4)
    with frequent_signals(lambda: croplet.resize(np.ones((1, 2, 2, 1)), (1, 1), limits=limits)):
        images = croplet.decode_crop_resize(files, None, (4, 4))
    assert_array_equal(images, np.repeat(croplet.decode_crop_resize(files[:1], None, (4, 4)), len(files), 0))
