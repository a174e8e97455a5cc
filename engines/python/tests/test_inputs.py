"""What counts as a list of files, and how long a call holds its input."""

import array
import contextlib
import gc
import io
import mmap
import weakref

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal

import croplet

FILE = samples.jpeg(16, 16)
ARRAY = np.frombuffer(FILE, np.uint8)

BATCH_CALLS = [
    lambda files: [crop.image for crop in croplet.decode_and_crop_jpeg_batch(files)],
    lambda files: croplet.decode_crop_resize(files, None, (4, 4)),
    lambda files: croplet.try_decode_crop_resize(files, None, (4, 4)).images,
]


def mapped(contents):
    memory = mmap.mmap(-1, len(contents))
    memory.write(contents)
    return memory


ONE_FILE = {
    "uint8": lambda: ARRAY,
    "int8": lambda: ARRAY.view(np.int8),
    "S1": lambda: ARRAY.view("S1"),
    "column": lambda: ARRAY[:, None],
    "bytearray": lambda: bytearray(FILE),
    "array.array": lambda: array.array("B", FILE),
    "mmap": lambda: mapped(FILE),
    "stream": lambda: io.BytesIO(FILE),
    "torch": lambda: pytest.importorskip("torch").tensor(ARRAY),
    "tensorflow": lambda: pytest.importorskip("tensorflow").constant(ARRAY),
}


@pytest.mark.parametrize("call", BATCH_CALLS)
@pytest.mark.parametrize("kind", ONE_FILE)
def test_one_file_is_not_a_batch(call, kind):
    with pytest.raises(TypeError, match="list of files"):
        call(ONE_FILE[kind]())


@pytest.mark.parametrize("call", BATCH_CALLS)
def test_one_byte_is_not_a_file(call):
    with pytest.raises(TypeError, match="not a single uint8"):
        call(list(ARRAY))


@pytest.mark.parametrize("call", BATCH_CALLS)
def test_rows_and_iterators_are_batches(call):
    for files in (np.stack([ARRAY] * 2), np.array([FILE] * 2, object), iter([ARRAY] * 2)):
        assert_array_equal(call(files), call([FILE] * 2))


WRONG_OUT = np.zeros(1, np.uint8)


@pytest.mark.parametrize(
    "call",
    [
        lambda file: croplet.decode_and_crop_jpeg(file[:-30]),
        lambda file: croplet.decode_and_crop_jpeg(file, (0, 0, 99, 99)),
        lambda file: croplet.decode_and_crop_jpeg(file, out=WRONG_OUT),
        lambda file: croplet.try_decode_and_crop_jpeg(file[:-30]).image,
        lambda file: croplet.try_decode_and_crop_jpeg(file, out=WRONG_OUT).image,
        lambda file: croplet.decode_and_crop_jpeg_batch([file], out=[WRONG_OUT])[0].image,
        lambda file: croplet.OpenedJpeg(file).crop((0, 0, 99, 99)),
        lambda file: croplet.read_jpeg_info(file[1:]),
        lambda file: croplet.decode_crop_resize([file[1:]], None, (4, 4)),
        lambda file: croplet.extract_glimpse(file, (4, 4), [[0, 0]]),
        lambda file: croplet.extract_glimpse_batch([file], [(4, 4)], [[[0, 0]]])[0].image,
        lambda file: croplet.extract_glimpse(
            np.empty((0, 1, 1, 1), np.uint8), (2**40, 2**40), np.empty((0, 2)), name=file
        ),
        lambda file: croplet.extract_glimpse_from_jpeg(file[1:], (4, 4), [[0, 0]]),
    ],
)
def test_a_failed_call_lets_go_of_its_input_without_the_collector(call):
    file = ARRAY.copy()
    reference = weakref.ref(file)
    gc.disable()
    try:
        with contextlib.suppress(croplet.Error):
            call(file)
            pytest.fail("the call succeeded")
        del file
        assert reference() is None
    finally:
        gc.enable()
