import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import FIXTURES

import croplet

FILE = (FIXTURES / "image.jpg").read_bytes()
WINDOW, OFFSETS = np.load(FIXTURES / "crop_window.npy"), np.load(FIXTURES / "offsets.npy")


def load(name, **options):
    return croplet.Function((FIXTURES / f"{name}.pb").read_bytes(), **options)


def expected(name):
    return np.load(FIXTURES / f"{name}_out.npy")


@pytest.mark.parametrize("name", ["fn_a", "fn_b", "fn_b_v1", "fn_c", "fn_d"])
def test_the_fixtures_give_tensorflows_results(name):
    function = load(name)
    result = function(*(FILE, WINDOW, OFFSETS)[: len(function.arguments)])
    # The last column of fn_d's crop is one of those where TensorFlow's own crop is not the slice of its decode.
    columns = np.s_[:, :-1] if name == "fn_d" else ...
    assert_allclose(result[columns], expected(name)[columns], rtol=1e-5, atol=1e-4, strict=True)


def test_it_tells_its_signature():
    function = load("fn_a")
    assert (function.name, function.context_id) == ("__inference_a_8", 0x0123456789ABCDEF)
    assert [parameter.dtype for parameter in function.arguments] == ["string", "int32"]
    assert function.results == (("identity", "uint8"),)


def test_lists_take_the_parameters_types_and_go_by_name_too():
    function = load("fn_b")
    result = function(FILE, WINDOW.tolist(), **{function.arguments[2].name: OFFSETS.tolist()})
    assert_array_equal(result, expected("fn_b"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((FILE,), "takes 2 arguments"),
        ((FILE, WINDOW, WINDOW), "takes 2 arguments"),
        ((FILE, WINDOW.astype(np.float32)), "must be int32, not float32"),
        ((FILE, [0, 0, 1.5, 1]), "must be int32"),
        ((FILE, FILE), "must be int32, not bytes"),
        ((FILE, [0, 0, 2**32 + 1, 1]), "do not fit in int32"),
        ((FILE, WINDOW.reshape((1,) * 9 + (4,))), "rank"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_arguments_are_refused(arguments, words):
    with pytest.raises(croplet.InvalidArgumentError, match=words):
        load("fn_a")(*arguments)


def test_failures_keep_their_status():
    with pytest.raises(croplet.UnsupportedError, match="PartitionedCall"):
        load("fn_nested")
    with pytest.raises(croplet.BadWindowError):
        load("fn_a")(FILE, [0, 0, 500, 500])
    with pytest.raises(croplet.OverLimitError):
        load("fn_a", limits=croplet.Limits(max_pixels=9))(FILE, WINDOW)


def test_a_result_is_writable_and_outlives_its_function():
    rows = load("fn_a")(FILE, WINDOW)[1:]
    gc.collect()
    load("fn_a")(FILE, [0, 0, 24, 32])
    rows += 1
    assert_array_equal(rows, expected("fn_a")[1:] + 1)


def test_it_pickles_and_runs_on_many_threads():
    function = pickle.loads(pickle.dumps(load("fn_a")))
    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(function, [FILE] * 50, [WINDOW] * 50)), [expected("fn_a")] * 50)
