"""Functions traced by TensorFlow, run by croplet, and compared with TensorFlow's eager result."""

import itertools

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal
from samples import jpeg

import croplet

FLOATS = ["float16", "float32", "float64"]
INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16"]
NUMBERS = [*FLOATS, *INTEGERS]
ARITHMETIC = ["AddV2", "Sub", "Mul", "RealDiv", "FloorDiv", "Minimum"]


def trace(function, *arguments):
    """Traces for any extents, as a function that is to be exported would be."""
    specs = [tf.TensorSpec([None] * np.ndim(x), tf.constant(x).dtype) for x in arguments]
    traced = tf.function(function, autograph=False).get_concrete_function(*specs)
    return croplet.Function(traced.function_def.SerializeToString())


def as_list(results):
    return list(results) if isinstance(results, tuple | list) else [results]


def check(function, *arguments, traced=None, **tolerance):
    """Exact, unless there is a tolerance."""
    actual = as_list((traced or trace(function, *arguments))(*arguments))
    expected = as_list(function(*map(tf.constant, arguments)))
    for index, (ours, theirs) in enumerate(zip(actual, expected, strict=True)):
        compare = assert_allclose if tolerance else assert_array_equal
        compare(ours, theirs.numpy(), err_msg=f"result {index}", strict=True, **tolerance)


def values(shape, dtype, seed=0):
    """Over the type's whole range for integers. None is 0, so any can divide."""
    random = np.random.default_rng(seed)
    if dtype in FLOATS:
        drawn = random.uniform(0.1, 100, shape) * random.choice([-1, 1], shape)
    else:
        drawn = random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape) >> random.integers(0, 7, shape)
    return np.where(drawn == 0, 1, drawn).astype(dtype)


def binary(op):
    return lambda x, y: getattr(tf.raw_ops, op)(x=x, y=y)


@pytest.mark.parametrize(
    ("op", "dtype"), [(op, dtype) for op in ARITHMETIC for dtype in (FLOATS if op == "RealDiv" else NUMBERS)]
)
def test_arithmetic_in_every_type(op, dtype):
    check(binary(op), values((40, 30, 3), dtype), values((30, 1), dtype, seed=1))


@pytest.mark.parametrize("op", ARITHMETIC)
def test_arithmetic_on_special_floats(op):
    special = np.float32([np.nan, np.inf, -np.inf, 0, -0.0, 1, -7.5, 3e30])
    check(binary(op), special[:, None], special)


def test_broadcasting_of_random_shapes():
    random = np.random.default_rng(1)
    for _ in range(60):
        shape = random.choice([0, 1, 2, 3, 7, 40], random.integers(0, 5), p=[0.05, 0.15, 0.2, 0.2, 0.2, 0.2])
        x, y = (np.where(random.random(len(shape)) < 0.6, shape, 1)[random.integers(0, 3) :] for _ in range(2))
        dtype = random.choice(["float32", "float16", "int64"])
        check(lambda x, y: (x - y) * x + y, values(x, dtype), values(y, dtype, seed=1))


@pytest.mark.parametrize("source", [*NUMBERS, "bool"])
def test_casts_between_all_types(source):
    x = np.arange(0, 127, 0.0625).astype(source) if source in (*FLOATS, "bool") else values(2500, source)
    check(lambda x: [tf.raw_ops.Cast(x=x, DstT=target) for target in (*NUMBERS, "bool")], x)


@pytest.mark.parametrize("source", FLOATS)
def test_floats_saturate_as_in_tensorflow(source):
    # TensorFlow wraps the elements after its last whole vector, so there are none.
    x = np.append(np.linspace(-32000, 32000, 3072), np.resize([np.nan, -np.inf, 255.9, 256, -1, 128], 1024))
    check(lambda x: [tf.cast(x, target) for target in INTEGERS], x.astype(source))


def test_a_brightened_photo_keeps_its_highlights():
    def brightened(image):
        return tf.cast(tf.cast(image, tf.float32) * 1.5 - 20, tf.uint8)

    check(brightened, values((64, 64, 3), "uint8"))


@pytest.mark.parametrize("source", FLOATS)
@pytest.mark.parametrize("target", INTEGERS)
def test_extreme_floats_saturate_as_arguments_and_as_constants(source, target):
    x = np.array([np.finfo(source).max, np.inf, -np.inf, np.nan], source)
    limits = np.iinfo(target)
    expected = np.array([min(int(x[0]), limits.max), limits.max, limits.min, limits.min], target)
    assert_array_equal(trace(lambda x: tf.cast(x, target), x)(x), expected, strict=True)
    assert_array_equal(trace(lambda: tf.cast(tf.constant(x), target))(), expected, strict=True)


def test_every_float16_and_every_tie_between_two():
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    check(lambda x: tf.cast(x, tf.float32), halves)
    finite = np.sort(halves[np.isfinite(halves)]).astype(np.float32)
    ties = (finite[1:] + finite[:-1]) / 2
    floats = np.concatenate(
        [halves.astype(np.float32), ties, np.nextafter(ties, 0), ties * np.float32(1.0001), ties * 9]
    )
    check(lambda x: tf.cast(x, tf.float16), floats)


def test_dividing_by_255_is_not_multiplying_by_its_reciprocal():
    def scaled(x):
        return tf.cast(x, tf.float32) / 255.0, tf.image.convert_image_dtype(x, tf.float32), x / 255

    check(scaled, np.arange(256, dtype=np.uint8))


@pytest.mark.parametrize("dtype", ["uint8", "float16", "float32", "int64"])
def test_pythons_indexing(dtype):
    s = np.s_
    indices = [s[None], s[..., None], s[..., ::-1], s[:, ::-1], s[::-1, ::-1, ::-1], s[0], s[-1, 2, 1], s[..., 0]]
    indices += [s[1:-1, 2:], s[::2, ::3], s[5:2], s[99:-99:-2], s[None, 1, ..., None, :2], s[...], s[:, None, -3::-1]]
    check(lambda x: [x[index] for index in indices], values((7, 300, 3), dtype))


@pytest.mark.parametrize("seed", range(4))
def test_strided_slice_with_random_masks(seed):
    random = np.random.default_rng(seed)
    x = values((4, 5, 3, 2), "int32")
    outcomes = set()
    for _ in range(25):
        count = random.integers(1, 6)
        masks = {f"{name}_mask": int(random.integers(32) & random.integers(32)) for name in ("begin", "end")}
        masks |= {
            f"{name}_mask": (1 << int(random.integers(8))) % 32 for name in ("ellipsis", "new_axis", "shrink_axis")
        }

        def sliced(x, begin, end, strides, masks=masks):
            return tf.raw_ops.StridedSlice(input=x, begin=begin, end=end, strides=strides, **masks)

        traced = trace(sliced, x, *np.ones((3, count), np.int64))
        for _ in range(8):
            arguments = x, *random.integers(-6, 7, (2, count)), random.choice([1, 1, 1, 2, -1, -3], count)
            try:
                check(sliced, *arguments, traced=traced)
                outcomes.add("equal")
            except croplet.InvalidArgumentError:
                with pytest.raises(tf.errors.InvalidArgumentError):
                    sliced(*arguments)
                outcomes.add("both refuse")
    assert outcomes == {"equal", "both refuse"}


@pytest.mark.parametrize("dtype", ["bool", "uint8", "float16", "float32", "int64"])
def test_stack_expand_squeeze_and_tile(dtype):
    def rearranged(x, y):
        stacks = [tf.stack([x, y, x], axis) for axis in range(-4, 4)]
        expanded = [tf.expand_dims(x, tf.constant(axis, tf.int64)) for axis in range(-4, 4)]
        squeezed = [tf.squeeze(x), tf.squeeze(x[None], -2), tf.squeeze(x[None], [0, 2])]
        tiled = [
            tf.tile(x, [2, 3, 1]),
            tf.tile(x, tf.constant([1, 0, 2], tf.int64)),
            tf.tile(x[0, 0, 0], np.int32([])),
        ]
        return *stacks, *expanded, *squeezed, *tiled

    check(rearranged, *(values((2, 5, 1, 70), "int8") % 3).astype(dtype))


def test_constants_in_each_of_their_forms():
    def constants():
        shapes_and_values = [((), 3), ((2, 3), 5), ((3,), [1, 0, 2]), ((0, 2), [])]
        numbers = [tf.constant(value, dtype, shape) for dtype in NUMBERS for shape, value in shapes_and_values]
        return *numbers, tf.constant([True, False]), tf.constant(True, shape=[3]), tf.zeros([2, 2])

    check(constants)
    assert trace(lambda x: (x, tf.constant(b"a\0b")), b"")(b"\xff") == (b"\xff", b"a\0b")


@pytest.mark.parametrize("dtype", ["uint8", "int32", "float16", "float32", "float64"])
@pytest.mark.parametrize("shape", [(2, 37, 23, 3), (1, 1, 1, 1), (1, 8, 90, 5), (0, 4, 4, 3)])
def test_resize_in_each_mode(dtype, shape):
    def resized(x, size):
        modes = [{}, {"align_corners": True}, {"half_pixel_centers": True}]
        return [tf.raw_ops.ResizeBilinear(images=x, size=size, **mode) for mode in modes]

    for size in ([16, 50], [1, 1]):
        check(resized, values(shape, "uint8").astype(dtype), np.int32(size), atol=0.01 if dtype == "uint8" else 1e-4)


def test_lrn_with_default_and_other_attributes():
    lrn = tf.nn.local_response_normalization
    check(lambda x: (lrn(x), lrn(x, 2, 2.0, 1e-4, 0.75), lrn(x, 0)), values((2, 3, 4, 19), "float32") / 50, rtol=1e-5)


def test_glimpses_in_every_mode():
    def glimpses(x, size, offsets):
        return [
            op(input=x, size=size, offsets=offsets, centered=c, normalized=n, uniform_noise=False, noise="zero")
            for op in (tf.raw_ops.ExtractGlimpse, tf.raw_ops.ExtractGlimpseV2)
            for c, n in itertools.product([False, True], repeat=2)
        ]

    check(glimpses, values((3, 9, 12, 2), "float32"), np.int32([4, 5]), np.float32([[0.3, -0.6], [3, 7], [-1, 0.9]]))


def test_default_glimpse_padding_is_noise():
    x = values((1, 8, 8, 1), "float32")
    padding = trace(lambda x: tf.image.extract_glimpse(x, [30, 30], [[9.0, 9.0]]), x)(x)
    assert x.min() <= padding.min() < padding.max() <= x.max()


@pytest.mark.parametrize("mode", ["RGB", "L", "CMYK"])
def test_decoding_attributes_and_the_files_shape(mode):
    def decoded(contents):
        options = [{}, {"channels": 3, "ratio": 2}, {"dct_method": "INTEGER_ACCURATE", "fancy_upscaling": False}]
        crops = [tf.io.decode_and_crop_jpeg(contents, [3, 5, 20, 30], **attrs) for attrs in options]
        return *crops, tf.io.extract_jpeg_shape(contents), tf.io.extract_jpeg_shape(contents, tf.int64)

    check(decoded, jpeg(mode=mode, subsampling=0))


def test_an_evaluation_function_on_files_of_any_size():
    def evaluate(contents):
        shape = tf.io.extract_jpeg_shape(contents)
        side = tf.cast(0.875 * tf.cast(tf.minimum(shape[0], shape[1]), tf.float32), tf.int32)
        corner = (shape[:2] - side + 1) // 2
        image = tf.io.decode_and_crop_jpeg(contents, [corner[0], corner[1], side, side], channels=3)
        image = tf.image.resize(image, [224, 224])[..., ::-1] / 255.0
        return ((image - [0.406, 0.456, 0.485]) / [0.225, 0.224, 0.229])[None], side

    traced = trace(evaluate, b"")
    for height, width in [(375, 500), (333, 201), (9, 9)]:
        # Without subsampled chroma, TensorFlow's crop is a slice of the whole image too.
        check(evaluate, jpeg(height, width, subsampling=0), traced=traced, atol=1e-4)


def test_other_ops_are_refused_by_name():
    x = np.float32([1])
    with pytest.raises(croplet.UnsupportedError, match=r'node "act" \(Relu\)'):
        trace(lambda x: tf.nn.relu(x, name="act"), x)
    variable = tf.Variable(2.0)
    with pytest.raises(croplet.UnsupportedError, match="ReadVariableOp"):
        trace(lambda x: x * variable, x)
