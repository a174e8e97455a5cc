"""Installing the plug-in is for good, so these tests need a pytest process to themselves."""

import contextlib
import os
import pickle
import subprocess

import numpy as np
import pytest
import samples
import stock
import tensorflow as tf
from numpy.testing import assert_array_equal
from samples import run_python, window_of

import croplet

FILE = samples.jpeg(subsampling=0)
WINDOW = [10, 21, 64, 99]


@pytest.fixture(scope="module", autouse=True)
def plugin():
    croplet.tensorflow.install()
    croplet.tensorflow.install()


@pytest.fixture(scope="module")
def stock_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    run_python("import runpy, sys; runpy.run_path(sys.argv.pop(1), run_name='__main__')", stock.__file__, folder)
    return folder


@pytest.fixture(scope="module")
def stock_results(stock_folder):
    return pickle.loads((stock_folder / "results").read_bytes())


@contextlib.contextmanager
def croplet_runs(count):
    before = croplet.tensorflow.kernel_runs()
    yield
    assert croplet.tensorflow.kernel_runs() - before == count


def test_eager_crops_are_slices_of_the_stock_decode(stock_results):
    for (contents, attrs), whole in zip(stock.intact_cases(), stock_results["decoded"], strict=True):
        window = [1, 2, whole.shape[0] - 3, whole.shape[1] - 3]
        with croplet_runs(1):
            crop = tf.io.decode_and_crop_jpeg(contents, window, **attrs)
        assert_array_equal(crop.numpy(), window_of(whole, window), strict=True, err_msg=str(attrs))


def test_tf_function(stock_results):
    with croplet_runs(3):
        assert_array_equal(stock.Preprocess()(FILE, WINDOW), stock_results["preprocessed"])


def test_a_saved_model_from_before_the_plugin(stock_folder, stock_results):
    with croplet_runs(3):
        assert_array_equal(
            tf.saved_model.load(str(stock_folder / "model"))(FILE, WINDOW), stock_results["preprocessed"]
        )


def test_tf_data_on_several_threads_with_a_bad_file():
    files = [samples.jpeg(seed=seed) for seed in range(20)]
    dataset = tf.data.Dataset.from_tensor_slices([b"junk", *files])
    dataset = dataset.map(lambda contents: tf.io.decode_and_crop_jpeg(contents, WINDOW), num_parallel_calls=4)
    with croplet_runs(21):
        crops = list(dataset.ignore_errors().as_numpy_iterator())
    assert_array_equal(crops, [croplet.decode_and_crop_jpeg(file, WINDOW) for file in files])


def test_a_v1_session():
    with tf.Graph().as_default(), tf.compat.v1.Session() as session, croplet_runs(1):
        contents = tf.compat.v1.placeholder(tf.string)
        crop = session.run(tf.io.decode_and_crop_jpeg(contents, WINDOW), {contents: FILE})
    assert_array_equal(crop, croplet.decode_and_crop_jpeg(FILE, WINDOW))


def test_it_accepts_the_cuts_and_damage_that_the_stock_kernel_accepts(stock_results):
    accepted = stock_results["accepted"]
    assert 0.2 < np.mean(accepted) < 0.9
    refused = [
        (index, len(case[0]), *case[1:])
        for index, case in enumerate(stock.doubtful_cases())
        if accepted[index] and not stock.accepts(*case)
    ]
    assert refused == []


@pytest.mark.parametrize("name", stock.known_cases())
def test_files_fare_as_the_manual_says(name, stock_results):
    case, by_tensorflow, by_plugin = stock.known_cases()[name]
    with croplet_runs(1):
        assert (stock_results["known"][name], stock.accepts(*case)) == (by_tensorflow, by_plugin)


@pytest.mark.parametrize("attrs", [{}, {"try_recover_truncated": True}, {"acceptable_fraction": 0.0}])
def test_no_attribute_lets_a_bad_header_through(attrs):
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"DAC|conditioning"):
        tf.io.decode_and_crop_jpeg((samples.FAULTS / "bad-dac.jpg").read_bytes(), [0, 0, 8, 8], **attrs)


def test_the_size_limit_is_tensorflows():
    huge = stock.claiming(FILE, 40000, 40000) + b"\1" * 10**7  # enough bytes to make the claim possible
    assert tf.io.decode_and_crop_jpeg(huge, [0, 0, 1, 1], ratio=8).shape == (1, 1, 3)
    with pytest.raises(tf.errors.InvalidArgumentError, match="TensorFlow's limit"):
        tf.io.decode_and_crop_jpeg(huge, [0, 0, 1, 1], ratio=2)


@pytest.mark.parametrize(
    ("contents", "window", "attrs", "words"),
    [
        (samples.png(), WINDOW, {}, "PNG"),
        (samples.cut(FILE), [0, 0, 120, 160], {}, "try_recover_truncated|acceptable_fraction"),
        (FILE, [0, 0, 121, 160], {}, "121"),
        (FILE, [-(2**31)] * 4, {}, "window"),
        (FILE, [0, 0, 8], {}, r"crop_window must have the shape \[4\], not \[3\]"),
        ([FILE], WINDOW, {}, "contents must have the shape"),
        (FILE, WINDOW, {"ratio": 3}, "ratio"),
        (FILE, WINDOW, {"dct_method": "FLOAT" * 30}, "dct_method"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_an_invalid_argument(contents, window, attrs, words):
    with pytest.raises(tf.errors.InvalidArgumentError, match=words):
        tf.io.decode_and_crop_jpeg(contents, window, **attrs)


@pytest.mark.parametrize("case", samples.glimpse_cases(), ids=lambda case: case["id"])
def test_glimpse_cases(case):
    def extract():
        op = tf.raw_ops.ExtractGlimpse if case["version"] == 1 else tf.raw_ops.ExtractGlimpseV2
        return op(input=case["input"], size=case["size"], offsets=case["offsets"], **case["attrs"]).numpy()

    if "expected" in case:
        with croplet_runs(1):
            assert_array_equal(extract(), case["expected"], strict=True)
    elif case["error"] == "noise_conflict":
        assert extract().shape[1:3] == tuple(case["size"])
    else:
        with pytest.raises(tf.errors.InvalidArgumentError):
            extract()


LATE_INSTALL = """
import tensorflow as tf, croplet, samples

tf.io.decode_and_crop_jpeg(samples.jpeg(), [0, 0, 8, 8])
croplet.tensorflow.install()
tf.io.decode_and_crop_jpeg(samples.jpeg(), [0, 0, 8, 8])
print(croplet.tensorflow.kernel_runs())
"""


def test_an_install_after_eager_use_takes_over():
    assert run_python(LATE_INSTALL) == "1\n"


EARLY_LOAD = """
import ctypes, croplet, samples

plugin = ctypes.CDLL(croplet.tensorflow.library_path())
plugin.croplet_tensorflow_install.restype = ctypes.c_char_p
print(plugin.croplet_tensorflow_install().decode())
croplet.tensorflow.install()

import tensorflow as tf

tf.io.decode_and_crop_jpeg(samples.jpeg(), [0, 0, 8, 8])
print(croplet.tensorflow.kernel_runs())
"""


def test_loaded_before_tensorflow_it_says_so_and_installs_later():
    assert run_python(EARLY_LOAD).endswith("load TensorFlow 2 first\n1\n")


def compile_against_tensorflow(source, *options):
    folder = samples.ROOT / "engines" / "tensorflow"
    command = [os.environ.get("CXX", "c++"), "-w", *tf.sysconfig.get_compile_flags(), folder / source, *options]
    subprocess.run(command, check=True)


def test_the_declarations_match_tensorflows_headers():
    compile_against_tensorflow("abi_check.cc", "-fsyntax-only")


def test_a_cpp_program_loads_it(tmp_path):
    program, libraries = tmp_path / "host", tf.sysconfig.get_lib()
    links = [*tf.sysconfig.get_link_flags(), "-l:libtensorflow_cc.so.2", f"-Wl,-rpath,{libraries}", "-ldl"]
    compile_against_tensorflow("tests/host.cc", "-o", program, *links)
    done = subprocess.run([program, croplet.tensorflow.library_path()], input=FILE, stdout=subprocess.PIPE, check=True)
    assert done.stdout == croplet.decode_and_crop_jpeg(FILE, WINDOW).tobytes()


def run_with_attributes(op, inputs, **attributes):
    """Python's wrappers take only TensorFlow's own attributes, but a graph's node can carry any."""
    with tf.Graph().as_default() as graph, tf.compat.v1.Session(graph=graph) as session:
        result = op(**{name: tf.constant(value) for name, value in inputs.items()})
        for name, value in attributes.items():
            field = {bool: "b", int: "i", float: "f", str: "s"}[type(value)]
            result.op._set_attr(name, tf.compat.v1.AttrValue(**{field: value.encode() if field == "s" else value}))
        return session.run(result)


@pytest.mark.parametrize(("name", "value"), list(samples.other_values("jpeg")))
def test_every_row_of_the_jpeg_table_is_read(name, value):
    inputs = {"contents": samples.jpeg(orientation=6), "crop_window": [1, 2, 30, 40]}
    expected = croplet.decode_and_crop_jpeg(*inputs.values(), **{name: value})
    assert_array_equal(run_with_attributes(tf.raw_ops.DecodeAndCropJpeg, inputs, **{name: value}), expected)
    with pytest.raises(tf.errors.InvalidArgumentError, match=f"'{name}'|had value with type"):
        run_with_attributes(tf.raw_ops.DecodeAndCropJpeg, inputs, **{name: 1 if isinstance(value, str) else "text"})


@pytest.mark.parametrize(("name", "value"), list(samples.other_values("glimpse")))
def test_every_row_of_the_glimpse_table_is_read(name, value):
    inputs = {"input": np.float32(samples.picture(12, 16)[None]), "size": [9, 9], "offsets": [[0.9, 0.9]]}
    attributes = {"noise": "", "seed": 5, name: value}
    if name in ("layout", "scales"):
        with pytest.raises(tf.errors.InvalidArgumentError, match="takes neither layout nor scales"):
            run_with_attributes(tf.raw_ops.ExtractGlimpseV2, inputs, **attributes)
        return
    expected = croplet.extract_glimpse_v2(**inputs, **attributes)
    assert_array_equal(run_with_attributes(tf.raw_ops.ExtractGlimpseV2, inputs, **attributes), expected)
