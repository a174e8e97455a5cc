"""For a package built without protobuf-c. pytest runs this file only when it is named."""

import pytest

import croplet


@pytest.mark.parametrize("call", [croplet.Function, croplet.TileAttrs.from_caffe, croplet.LrnAttrs.from_caffe])
def test_what_needs_protobuf_says_how_to_get_it(call):
    with pytest.raises(croplet.UnsupportedError, match="libprotobuf-c-dev"):
        call(b"")


def test_the_layers_still_run():
    assert croplet.tile([[1, 2]], tiles=2).tolist() == [[1, 2, 1, 2]]
