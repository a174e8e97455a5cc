import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import FIXTURES

import croplet


def fixtures(op):
    return [path.stem for path in sorted(FIXTURES.glob(f"{op}_*.pb"))]


@pytest.mark.parametrize(
    ("name", "kind", "layer"),
    [(name, croplet.TileAttrs, croplet.tile) for name in fixtures("tile")]
    + [(name, croplet.LrnAttrs, croplet.lrn) for name in fixtures("lrn")],
)
def test_caffes_messages_round_trip_and_give_caffes_results(name, kind, layer):
    message = (FIXTURES / f"{name}.pb").read_bytes()
    attrs = pickle.loads(pickle.dumps(kind.from_caffe(message)))
    assert attrs.to_caffe() == message
    result = layer(np.load(FIXTURES / f"{layer.__name__}_in.npy"), attrs=attrs)
    assert_allclose(result, np.load(FIXTURES / f"{name}_out.npy"), rtol=1e-5, strict=True)


def test_attrs_made_here_survive_a_message():
    attrs = croplet.LrnAttrs(alpha=1e-4).with_norm_region("WITHIN_CHANNEL").with_engine("CUDNN")
    assert croplet.LrnAttrs.from_caffe(attrs.to_caffe()) == attrs


def test_bad_messages_and_attrs_are_refused():
    with pytest.raises(croplet.CorruptError):
        croplet.TileAttrs.from_caffe(b"\x08")
    with pytest.raises(croplet.InvalidArgumentError, match="local_size"):
        croplet.LrnAttrs(local_size=4).to_caffe()


@pytest.mark.parametrize("dtype", ["bool", "uint8", "float16", ">i4", "complex128", "datetime64[s]", "U3"])
@pytest.mark.parametrize("multiples", [(2, 1, 3), (1, 0, 2)])
def test_multiples_tile_any_type_as_numpy_does(dtype, multiples):
    values = np.arange(24).astype(dtype).reshape(4, 3, 2).T
    assert_array_equal(croplet.tile(values, multiples), np.tile(values, multiples), strict=True)


def test_a_scalar_tiles_to_itself():
    assert_array_equal(croplet.tile(np.float32(3), []), np.array(3, np.float32), strict=True)


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({}, croplet.InvalidArgumentError),
        ({"multiples": [2]}, croplet.InvalidArgumentError),
        ({"multiples": [2, 2], "tiles": 2}, croplet.InvalidArgumentError),
        ({"multiples": [2**40, 2**40]}, croplet.Error),
        ({"multiples": [2**28, 2**28]}, croplet.OutOfMemoryError),
        ({"input": [[None]], "tiles": 2}, TypeError),
    ],
)
def test_bad_tiles_are_refused(options, error):
    with pytest.raises(error):
        croplet.tile(**{"input": np.ones((2, 2))} | options)


@pytest.mark.parametrize("arguments", [(), (2, 2.0, 0.1, 0.75)])
def test_tensorflows_lrn(arguments):
    tf = pytest.importorskip("tensorflow")
    images = np.random.default_rng(0).normal(size=(2, 5, 6, 19)).astype(np.float32)
    expected = tf.nn.local_response_normalization(images, *arguments)
    assert_allclose(croplet.local_response_normalization(images, *arguments), expected, rtol=1e-5)
