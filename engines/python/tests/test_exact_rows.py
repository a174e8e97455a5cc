import pickle

import numpy as np
import pytest
import samples

import croplet

FILE = samples.jpeg(256, 384)
CUT = FILE[: len(FILE) // 2]


def rows_of_crop(window):
    return croplet.try_decode_and_crop_jpeg(CUT, window).exact_rows


@pytest.mark.parametrize("recover", [False, True])
def test_each_resized_item_has_the_rows_of_its_crop(recover):
    batch = croplet.try_decode_crop_resize([FILE, CUT, b"text"], None, (8, 8), try_recover_truncated=recover)
    assert 0 < rows_of_crop(None) < 256
    for result in batch, pickle.loads(pickle.dumps(batch)):
        _, errors = result
        assert [error is None for error in errors] == [True, recover, False]
        assert (result.exact_rows, result.window_heights) == ([256, rows_of_crop(None), 0], [256, 256, 0])


def test_each_glimpse_has_the_rows_of_its_crop():
    corners = [(0, 0), (90, 10), (190, 0)]
    options = {"centered": False, "normalized": False, "noise": "zero", "try_recover_truncated": True}
    rows = np.full(3, -1, np.int32)
    croplet.extract_glimpse_v2_from_jpeg(CUT, (64, 64), corners, exact_rows=rows, **options)
    assert list(rows) == [rows_of_crop((y, x, 64, 64)) for y, x in corners]
    assert rows[0] > rows[1] > rows[2]
    with pytest.raises(croplet.InvalidArgumentError):
        croplet.extract_glimpse_v2_from_jpeg(CUT, (64, 64), corners, exact_rows=rows[:2], **options)
