import gc
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import ml_dtypes
import numpy as np
import onnx
import onnxruntime
import pytest
import samples
from numpy.testing import assert_array_equal
from onnx import TensorProto, helper
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, RuntimeException
from PIL import Image

import croplet

FILE = samples.jpeg(orientation=6)
WINDOW = np.int32([5, 7, 30, 41])
REFUSALS = Fail, InvalidArgument, RuntimeException


def as_tensor(contents):
    return np.frombuffer(contents, np.uint8)


def serialize(graph):
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(croplet.onnxruntime.DOMAIN, croplet.onnxruntime.OPSET)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


def unchecked_node(*arguments, **attributes):
    return helper.make_node(*arguments, domain=croplet.onnxruntime.DOMAIN, **attributes)


def start_session(nodes, names, inputs, outputs, threads=1):
    declared = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(value.dtype), None)
        for name, value in zip(names, inputs, strict=True)
        if name
    ]
    graph = helper.make_graph(nodes, "test", declared, [onnx.ValueInfoProto(name=name) for name in outputs if name])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 4
    options.register_custom_ops_library(croplet.onnxruntime.library_path())
    return onnxruntime.InferenceSession(serialize(graph), options)


def node_runner(op, inputs, outputs=("result",), threads=1, make_node=unchecked_node, **attributes):
    """Returns a function that runs one node on inputs like these, where None skips an optional one."""
    names = ["" if value is None else f"input{i}" for i, value in enumerate(inputs)]
    session = start_session([make_node(op, names, outputs, **attributes)], names, inputs, outputs, threads)
    return lambda *values: session.run(None, {name: value for name, value in zip(names, values, strict=True) if name})


def run(op, *inputs, **options):
    results = node_runner(op, inputs, **options)(*inputs)
    return results[0] if len(results) == 1 else results


@pytest.mark.parametrize(
    ("contents", "attributes"),
    [
        (FILE, {}),
        (FILE, {"channels": 1, "ratio": 2}),
        (FILE, {"fancy_upscaling": False, "dct_method": "INTEGER_ACCURATE"}),
        (FILE, {"bgr": True, "apply_orientation": True}),
        (samples.cut(FILE), {"try_recover_truncated": True}),
        (samples.cut(FILE), {"acceptable_fraction": 0.25}),
        (samples.cut(FILE), {"acceptable_fraction": 0}),
        (samples.damaged(FILE), {"tolerate_damage": True}),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_decode_and_crop_takes_every_attribute(contents, attributes):
    for window in ([WINDOW], []):
        expected = croplet.decode_and_crop_jpeg(contents, *window, **attributes)
        assert_array_equal(run("DecodeAndCropJpeg", as_tensor(contents), *window, **attributes), expected, strict=True)


@pytest.mark.parametrize(
    ("inputs", "attributes", "words"),
    [
        ([as_tensor(samples.png())], {}, "not a JPEG: .*PNG"),
        ([as_tensor(b"")], {}, "not a JPEG"),
        ([as_tensor(samples.damaged(FILE))], {}, "corrupt"),
        ([as_tensor(FILE)[None]], {}, "contents must have the shape"),
        ([as_tensor(FILE), np.int32([0, 0, 121, 1])], {}, "bad window"),
        ([as_tensor(FILE), WINDOW[:3]], {}, "crop_window must have the shape"),
        ([as_tensor(FILE)], {"max_pixels": 9}, "over limit"),
        ([as_tensor(FILE)], {"max_scans": -1}, "max_scans"),
        ([as_tensor(FILE)], {"ratio": 3}, "ratio must be"),
        ([as_tensor(FILE)], {"ratio": 2**32 + 1}, "4294967297"),
        ([as_tensor(FILE)], {"ratio": 2.0}, "ratio must be an integer"),
        ([as_tensor(FILE)], {"bgr": "true"}, "bgr must be an integer"),
        ([as_tensor(FILE)], {"dct_method": 2}, "dct_method must be a short string"),
        ([as_tensor(FILE)], {"dct_method": "x" * 100}, "dct_method must be a short string"),
    ],
)
def test_bad_input_and_attributes_are_named(inputs, attributes, words):
    with pytest.raises(REFUSALS, match=words):
        run("DecodeAndCropJpeg", *inputs, **attributes)


def test_one_session_serves_many_threads_that_outlive_it():
    files = [samples.jpeg(seed=seed) for seed in range(40)]
    decode = node_runner("DecodeAndCropJpeg", [as_tensor(FILE)], threads=2)
    with ThreadPoolExecutor(4) as pool:
        images = [results[0] for results in pool.map(decode, map(as_tensor, files))]
        del decode
        gc.collect()  # the runtime now closes the library
    assert_array_equal(images, list(map(croplet.decode_and_crop_jpeg, files)))


@pytest.mark.parametrize("case", samples.glimpse_cases(), ids=lambda case: case["id"])
def test_glimpse_cases(case):
    def extract():
        op = "ExtractGlimpse" if case["version"] == 1 else "ExtractGlimpseV2"
        return run(op, case["input"], np.int32(case["size"]), case["offsets"], **case["attrs"])

    if "expected" in case:
        assert_array_equal(extract(), case["expected"], strict=True)
    elif case["error"] != "noise_conflict":
        with pytest.raises(REFUSALS, match="invalid argument"):
            extract()
    else:
        assert extract().shape[1:3] == tuple(case["size"])


def test_seeded_uint8_glimpses():
    inputs = samples.picture(20, 30)[None], np.int32([32, 32]), np.float32([[0.5, 0.5]])
    expected = croplet.extract_glimpse_v2(*inputs, uniform_noise=False, seed=9)
    assert_array_equal(run("ExtractGlimpseV2", *inputs, uniform_noise=False, seed=9), expected, strict=True)


FILES = [samples.jpeg(100, 160, seed) for seed in range(4)]
WINDOWS = np.int32([[i, 2 * i, 60, 70 + i] for i in range(4)])
FLIPS = np.array([True, False, False, True])
SIZE = [24, 32]


def packed(files):
    return as_tensor(b"".join(files)), np.int64(list(map(len, files)))


@pytest.mark.parametrize(
    ("op", "attributes"),
    [
        ("DecodeCropResize", {"antialias": True, "scale": 0.5, "mean": [1, 2, 3], "stddev": 2.0, "bgr": True}),
        ("DecodeCropResizeFloat16", {"dtype": "float16", "layout": "NCHW", "auto_ratio": True}),
        ("DecodeCropResizeUint8", {"dtype": "uint8", "channels": 1, "half_pixel_centers": 0, "align_corners": 1}),
    ],
)
def test_decode_crop_resize_takes_every_attribute(op, attributes):
    expected = croplet.decode_crop_resize(FILES, WINDOWS, SIZE, flips=FLIPS, **attributes)
    assert_array_equal(
        run(op, *packed(FILES), WINDOWS, FLIPS, size=SIZE, threads=2, **attributes), expected, strict=True
    )


def run_as_float32(op, *inputs, **attributes):
    """NumPy has no bfloat16, so the graph casts the op's result, and any bfloat16 input is cast from float32."""
    names = [f"input{i}" for i in range(len(inputs))]
    narrows = inputs[0].dtype == np.float32
    nodes = [helper.make_node("Cast", ["input0"], ["narrow"], to=TensorProto.BFLOAT16)] if narrows else []
    nodes += [
        croplet.onnxruntime.make_node(op, ["narrow", *names[1:]] if narrows else names, ["made"], **attributes),
        helper.make_node("Cast", ["made"], ["result"], to=TensorProto.FLOAT),
    ]
    session = start_session(nodes, names, inputs, ["result"])
    return session.run(None, dict(zip(names, inputs, strict=True)))[0]


def test_bfloat16_and_int8_results():
    attributes = {"size": SIZE, "mean": 120, "stddev": 60}
    expected = croplet.decode_crop_resize(FILES, None, **attributes).astype(ml_dtypes.bfloat16)
    assert_array_equal(run_as_float32("DecodeCropResizeBfloat16", *packed(FILES), **attributes), expected)
    attributes |= {"int8_scale": 0.02, "int8_zero_point": -3}
    expected = croplet.decode_crop_resize(FILES, None, dtype="int8", **attributes)
    assert_array_equal(run("DecodeCropResizeInt8", *packed(FILES), **attributes), expected, strict=True)


@pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16])
def test_several_retinas_of_each_nchw_image(dtype):
    # Averages of four such small integers are exact in every type.
    images = np.random.default_rng(0).integers(0, 32, (2, 3, 20, 24)).astype(np.float32)
    inputs = np.int32([4, 6]), np.float32([[[0, 0]] * 5] * 2)
    attributes = {"layout": "NCHW", "scales": 2}
    if dtype is ml_dtypes.bfloat16:
        retinas = run_as_float32("ExtractGlimpseV2", images, *inputs, **attributes)
    else:
        retinas = run("ExtractGlimpseV2", images.astype(dtype), *inputs, **attributes)
        assert retinas.dtype == dtype
    scales = images[:, :, 8:12, 9:15], images[:, :, 6:14, 6:18].reshape(2, 3, 4, 2, 6, 2).mean((3, 5))
    assert_array_equal(retinas, np.stack([np.stack(scales, 1)] * 5, 1))


SHAPES = [(100, 160), (150, 60), (64, 64)]
UNEVEN_FILES = [samples.jpeg(*shape) for shape in SHAPES]
ALL_OUTPUTS = ["images", "statuses", "grid_thw", "counts"]
run_checked = partial(run, "DecodeCropResize", make_node=croplet.onnxruntime.make_node)


@pytest.mark.parametrize(
    "attributes",
    [
        {"size": 24, "shorter_side": 28, "match": "pillow", "method": "bicubic"},
        {"size": SIZE, "fit": "letterbox", "pad_value": 114, "match": "opencv"},
        {"size": 40, "fit": "detr", "shorter_side": 20, "longer_side": 40, "pad_normalized": True, "mean": 9},
    ],
)
def test_fits_of_a_fixed_size(attributes):
    windows, flips = np.int32([[3, 4, 50, 40]] * 3), FLIPS[:3]
    expected = croplet.decode_crop_resize(UNEVEN_FILES, windows, flips=flips, **attributes)
    assert_array_equal(run_checked(*packed(UNEVEN_FILES), windows, flips, **attributes), expected, strict=True)


@pytest.mark.parametrize(
    "attributes",
    [
        {"fit": "qwen", "match": "pytorch", "method": "bicubic"},
        {"fit": "internvl", "size": 16, "max_tiles": 6, "layout": "NCHW"},
        {"fit": "llava_next", "size": 16, "grids": [(1, 2), (3, 1), (2, 2)]},
    ],
)
def test_tiles_and_patches_come_with_their_grids_and_counts(attributes):
    expected = croplet.decode_and_fit(UNEVEN_FILES, **attributes)
    inputs = packed(UNEVEN_FILES)
    images, grids, counts = run_checked(*inputs, outputs=["images", "", "grid_thw", "counts"], threads=2, **attributes)
    assert_array_equal(images, np.concatenate(expected), strict=True)
    assert grids.tolist() == [[1, *croplet.fit_image(*shape, **attributes).grid] for shape in SHAPES]
    assert counts.tolist() == list(map(len, expected))
    assert run_checked(*packed([]), **attributes).shape == (0, *images.shape[1:])

    # A file of unknown size takes no room, and one that fails later leaves zeros.
    inputs = packed([samples.png(), samples.cut(UNEVEN_FILES[0]), UNEVEN_FILES[1]])
    images, statuses, grids, counts = run_checked(*inputs, outputs=ALL_OUTPUTS, **attributes)
    assert_array_equal(images, np.concatenate([np.zeros_like(expected[0]), expected[1]]))
    assert (statuses.tolist(), grids[0].tolist()) == ([3, 4, 0], [1, 0, 0])
    assert counts.tolist() == [0, len(expected[0]), len(expected[1])]


def test_pictures_of_no_fixed_size_are_stacked_if_they_agree():
    expected = croplet.decode_and_fit(FILES[:1], shorter_side=10)[0]
    images, statuses, _, counts = run_checked(*packed([b"", FILES[0]]), outputs=ALL_OUTPUTS, shorter_side=10)
    assert_array_equal(images, [np.zeros_like(expected), expected])
    assert (statuses.tolist(), counts.tolist()) == ([3, 0], [1, 1])
    with pytest.raises(REFUSALS, match=r"item 0 gives the shape \[10, 16, 3\] and item 1 gives \[25, 10, 3\]"):
        run_checked(*packed(UNEVEN_FILES), shorter_side=10)


def test_decode_crop_resize_needs_only_the_bytes():
    whole = croplet.decode_crop_resize(FILES[:1], None, SIZE, flips=[True])
    assert_array_equal(run("DecodeCropResize", as_tensor(FILES[0]), None, None, FLIPS[:1], size=SIZE), whole)
    centre = croplet.decode_crop_resize(FILES[:1], [croplet.center_window(100, 160, 0.9)], SIZE)
    assert_array_equal(run("DecodeCropResize", as_tensor(FILES[0]), size=SIZE, center_fraction=0.9), centre)
    assert run("DecodeCropResize", *packed([]), size=SIZE).shape == (0, 24, 32, 3)


def test_a_bad_file_fails_the_run_unless_the_statuses_are_taken():
    inputs = packed([FILES[0], samples.png(), samples.cut(FILES[0])])
    for outputs in (["images"], ["images", ""]):
        with pytest.raises(REFUSALS, match=r"item 1: .*PNG"):
            run("DecodeCropResize", *inputs, outputs=outputs, size=SIZE, center_fraction=1)
    images, statuses = run("DecodeCropResize", *inputs, outputs=["images", "statuses"], size=SIZE, center_fraction=1)
    assert statuses.tolist() == [0, 3, 4]
    assert [image.any() for image in images] == [True, False, False]


@pytest.mark.parametrize(
    ("inputs", "attributes", "words"),
    [
        ([np.int64([10**9])], {}, r"lengths\[0\] is 1000000000"),
        ([np.int64([-1])], {}, r"lengths\[0\] is -1"),
        ([np.int64([5])], {}, "lengths add up to 5"),
        ([None, WINDOWS], {}, "crop_windows must have the shape"),
        ([None, None, FLIPS], {}, "flips must have the shape"),
        ([None, WINDOWS[:1]], {"center_fraction": 0.5}, "not both"),
        ([], {"center_fraction": 2}, "fraction"),
        ([], {"size": 24}, "size must be a list of two"),
        ([], {"fit": "qwen"}, "size"),
        ([], {"grids": [1, 2]}, "grids are not used"),
        ([], {"fit": "llava_next", "grids": [1, 2, 3]}, "pairs of integers"),
        ([], {"fit": "llava_next", "grids": [1, 2] * 257}, "1 to 256 pairs"),
        ([], {"fit": "llava_next", "grids": [1, 0]}, "positive"),
        ([], {"mean": [1, 2, 3, 4]}, "one number or three"),
        ([], {"dtype": "uint8"}, "DecodeCropResizeUint8"),
    ],
)
def test_a_bad_batch_is_named(inputs, attributes, words):
    with pytest.raises(REFUSALS, match=words):
        run("DecodeCropResize", as_tensor(FILES[0]), *inputs, **{"size": SIZE} | attributes)


@pytest.mark.parametrize("attributes", [{"size": [0, 4]}, {"size": SIZE, "max_pixels": 9}, {"size": SIZE, "stddev": 0}])
def test_a_bad_value_fails_before_any_run(attributes):
    with pytest.raises(REFUSALS, match=r"invalid argument|over limit"):
        node_runner("DecodeCropResize", [as_tensor(FILE)], **attributes)


@pytest.mark.parametrize(
    ("op", "attributes"),
    [
        ("DecodeCropResize", {"antialias": np.True_, "bgr": 1.0, "mean": np.float32([1, 2, 3]), "stddev": (1, 2.5, 3)}),
        ("DecodeCropResizeFloat16", {"dtype": np.float16, "layout": "NCHW", "scale": 2, "ratio": None}),
        ("DecodeCropResizeUint8", {"dtype": "uint8", "channels": np.int8(1), "dct_method": ""}),
    ],
)
def test_a_checked_node_takes_the_values_that_other_calls_take(op, attributes):
    expected = croplet.decode_crop_resize(FILES, None, SIZE, **attributes)
    images = run(op, *packed(FILES), make_node=croplet.onnxruntime.make_node, size=np.int32(SIZE), **attributes)
    assert_array_equal(images, expected, strict=True)


@pytest.mark.parametrize(
    ("op", "attributes"),
    [
        ("DecodeAndCropJpeg", {"ratio": 2, "acceptable_fraction": 0.5, "max_pixels": 9}),
        ("ExtractGlimpse", {"centered": False, "seed": 2**63 - 1}),
        ("ExtractGlimpseV2", {"noise": "zero"}),
        ("DecodeCropResizeUint8", {"size": SIZE, "center_fraction": 0.5}),
    ],
)
def test_a_checked_node_is_the_plain_one(op, attributes):
    arguments = op, ["input"], ["output"], "name"
    assert croplet.onnxruntime.make_node(*arguments, **attributes) == unchecked_node(*arguments, **attributes)


@pytest.mark.parametrize(
    ("op", "attributes", "error", "words"),
    [
        ("DecodeAndCropJPEG", {}, ValueError, "DecodeAndCropJpeg.*not 'DecodeAndCropJPEG'"),
        ("DecodeAndCropJpeg", {"chanels": 3}, TypeError, "chanels"),
        ("DecodeAndCropJpeg", {"chanels": None}, TypeError, "chanels"),
        ("DecodeAndCropJpeg", {"size": SIZE}, TypeError, "size"),
        ("DecodeAndCropJpeg", {"threads": 2}, TypeError, "threads"),
        ("DecodeAndCropJpeg", {"ratio": 3}, ValueError, "ratio"),
        ("DecodeAndCropJpeg", {"max_scans": 0}, ValueError, "max_scans"),
        ("ExtractGlimpse", {"centred": False}, TypeError, "centred"),
        ("ExtractGlimpse", {"seed": 2**63}, ValueError, "seed"),
        ("ExtractGlimpseV2", {"noise": "zeros"}, ValueError, "zeros"),
        ("DecodeCropResize", {}, ValueError, "size"),
        ("DecodeCropResize", {"fit": "qwen", "size": 28}, ValueError, "size"),
        ("DecodeCropResize", {"fit": "qwen", "max_tiles": 2}, ValueError, "max_tiles"),
        ("DecodeCropResize", {"size": SIZE, "grids": [(1, 2)]}, ValueError, "grids are not used"),
        ("DecodeCropResize", {"size": SIZE, "int8_scale": 2}, ValueError, "dtype int8"),
        ("DecodeCropResize", {"size": [0, 4]}, ValueError, "0"),
        ("DecodeCropResize", {"size": SIZE, "std": 2}, TypeError, "std"),
        ("DecodeCropResize", {"size": SIZE, "stddev": 0}, ValueError, "stddev"),
        ("DecodeCropResize", {"size": SIZE, "channels": 2}, ValueError, "channels"),
        ("DecodeCropResize", {"size": SIZE, "center_fraction": 2}, ValueError, "fraction"),
        ("DecodeCropResize", {"size": SIZE, "dtype": "uint8"}, ValueError, "DecodeCropResizeUint8"),
        ("DecodeCropResizeUint8", {"size": SIZE, "mean": 1}, ValueError, "uint8"),
    ],
)
def test_a_checked_node_refuses_bad_names_and_values(op, attributes, error, words):
    with pytest.raises(error, match=words):
        croplet.onnxruntime.make_node(op, ["input"], ["output"], **attributes)


def thread_ids():
    return set(os.listdir("/proc/self/task"))


def processor_ticks(thread_id):
    return int(Path(f"/proc/self/task/{thread_id}/stat").read_text().rsplit(")", 1)[1].split()[11])


@pytest.mark.skipif(os.cpu_count() < 2, reason="one processor gets one job")
def test_a_batch_runs_on_the_sessions_threads_and_starts_none():
    inputs = packed([samples.jpeg(480, 640)] * 200)
    before = thread_ids()
    resize = node_runner("DecodeCropResize", inputs, threads=2, size=SIZE)
    (worker,) = thread_ids() - before
    assert any(resize(*inputs) and processor_ticks(worker) > 2 for _ in range(50))
    assert thread_ids() - before == {worker}


def test_the_example_takes_bytes_to_an_answer(tmp_path):
    """Its classifier answers with the channel whose mean is the greatest."""
    images = helper.make_tensor_value_info("images", TensorProto.FLOAT, ["batch", 3, 224, 224])
    scores = helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["batch", 3])
    node = helper.make_node("ReduceMean", ["images"], ["scores"], axes=[2, 3], keepdims=0)
    graph = helper.make_graph([node], "brightest", [images], [scores])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), tmp_path / "m.onnx")
    colours = ["red", "lime", "blue"]
    for colour in colours:
        Image.new("RGB", (300, 200), colour).save(tmp_path / colour, "JPEG")
    example = samples.ROOT / "engines" / "onnxruntime" / "classify.py"
    printed = subprocess.check_output([sys.executable, example, "m.onnx", *colours], cwd=tmp_path, text=True)
    assert printed == "red: class 0\nlime: class 1\nblue: class 2\n"


def fit_as_a_batch(**attributes):
    (fitted,) = croplet.decode_and_fit([FILE], **attributes)
    return fitted[None] if fitted.ndim == 3 else fitted


GLIMPSE_INPUTS = samples.picture(12, 16)[None], np.int32([9, 9]), np.float32([[0.9, 0.9]])

# An op for each table, with its inputs and fixed attributes, and the Python call that does the same.
BY_TABLE = {
    "jpeg": ("DecodeAndCropJpeg", [as_tensor(FILE)], {}, partial(croplet.decode_and_crop_jpeg, FILE)),
    "glimpse": ("ExtractGlimpseV2", GLIMPSE_INPUTS, {"seed": 5}, partial(croplet.extract_glimpse_v2, *GLIMPSE_INPUTS)),
    "resize": ("DecodeCropResize", [as_tensor(FILE)], {"size": [9, 9]}, fit_as_a_batch),
    "limits": (
        "DecodeAndCropJpeg",
        [as_tensor(FILE)],
        {},
        lambda **limits: croplet.decode_and_crop_jpeg(FILE, limits=croplet.Limits(**limits)),
    ),
}


@pytest.mark.parametrize(
    ("table", "name", "value"), [(table, *row) for table in BY_TABLE for row in samples.other_values(table)]
)
def test_every_row_of_the_tables_is_an_attribute(table, name, value):
    op, inputs, fixed, in_python = BY_TABLE[table]
    with pytest.raises(REFUSALS, match=f"attribute {name} must be"):
        run(op, *inputs, **fixed | {name: [1, 2]})
    if name == "dtype":
        op += value.title()
    attributes = fixed | {name: value}
    expected = samples.outcome(in_python, croplet.InvalidArgumentError, **attributes)
    for make_node, refusals in (
        (unchecked_node, REFUSALS),
        (croplet.onnxruntime.make_node, croplet.InvalidArgumentError),
    ):
        assert_array_equal(
            samples.outcome(run, refusals, op, *inputs, make_node=make_node, **attributes), expected, strict=True
        )
