"""Placements, fits, and results that are a part of a canvas."""

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal
from PIL import Image

import croplet
from croplet import Placement, Tiling

FILE = samples.jpeg(120, 160)
PIXELS = samples.pillow_decode(FILE)
PILLOW = {"match": "pillow", "method": "bicubic", "dtype": "uint8"}
PLACEMENTS = [
    Placement((30, 41)),
    Placement((50, 20), window=(10, 21, 64, 99), flip=True),
    Placement((20, 20), written=(-3, 5, 30, 18)),
    Placement((16, 24), tiling=Tiling(8, 8)),
]
VARIABLE_FITS = [
    {"shorter_side": 30},
    {"fit": "detr", "shorter_side": 40, "longer_side": 60, "layout": "NCHW"},
    {"fit": "letterbox", "size": 64, "pad_multiple": 16},
    {"fit": "qwen", "max_resized_pixels": 9000},
    {"fit": "internvl", "size": 16},
    {"fit": "llava_next", "size": 16, "grids": [(1, 3), (3, 1), (2, 2)]},
]


def by_pillow(size, window=(0, 0, 120, 160)):
    return np.asarray(Image.fromarray(samples.window_of(PIXELS, window)).resize(size[::-1], Image.BICUBIC))


@pytest.mark.parametrize(
    ("call", "source"),
    [(croplet.decode_and_place, FILE), (croplet.decode_and_place, croplet.OpenedJpeg(FILE)), (croplet.place, PIXELS)],
    ids=["bytes", "opened", "pixels"],
)
def test_each_field_of_a_placement(call, source):
    whole, flipped, padded, tiles = call(source, PLACEMENTS, pad_value=9, threads=2, **PILLOW)
    assert_array_equal(whole, by_pillow((30, 41)), strict=True)
    assert_array_equal(flipped, by_pillow((50, 20), (10, 21, 64, 99))[:, ::-1])
    assert_array_equal(padded, np.pad(by_pillow((20, 20))[:, 5:], [(3, 7), (0, 3), (0, 0)], constant_values=9))
    assert_array_equal(tiles, by_pillow((16, 24)).reshape(2, 8, 3, 8, 3).swapaxes(1, 2).reshape(6, 8, 8, 3))
    assert call(source, []) == []


@pytest.mark.parametrize("layout", ["NHWC", "NCHW"])
@pytest.mark.parametrize("size", [(5, 7), (1, 7), (5, 1)])
@pytest.mark.parametrize(
    "call",
    [
        lambda size, out, **options: croplet.decode_crop_resize([FILE] * 2, None, size, out=out, **options),
        lambda size, out, **options: croplet.decode_and_fit([FILE] * 2, size, out=out, **options),
        lambda size, out, **options: croplet.resize([PIXELS] * 2, size, out=out, **options),
        lambda size, out, **options: croplet.resize([PIXELS] * 2, size, flips=[1, 0], out=out, **options),
        lambda size, out, **options: croplet.decode_and_place(FILE, [Placement(size)] * 2, out=out, **options),
        lambda size, out, **options: croplet.place(PIXELS, [Placement(size)] * 2, out=out, **options),
    ],
)
def test_results_land_inside_a_canvas(call, size, layout):
    part = (slice(2, 2 + size[0]), slice(3, 3 + size[1]))
    shape, part = ((4, 9, 12, 3), part) if layout == "NHWC" else ((4, 5, 9, 12), (slice(1, 4), *part))
    canvas, expected = np.full((2, *shape), -1, np.float32)
    part = (slice(0, 4, 2), *part)
    call(size, canvas[part], layout=layout)
    expected[part] = call(size, None, layout=layout)
    assert_array_equal(canvas, expected)


@pytest.mark.parametrize(
    "out",
    [
        np.zeros((8, 16, 3), np.float32)[:, ::2],
        np.zeros((8, 8, 3), np.float32)[::-1],
        np.zeros((3, 8, 8), np.float32).transpose(1, 2, 0),
        np.lib.stride_tricks.as_strided(np.zeros(24, np.float32), (8, 8, 3), (0, 12, 4)),
    ],
)
def test_other_strides_are_refused(out):
    with pytest.raises(croplet.InvalidArgumentError, match="contiguous and in order"):
        croplet.resize(PIXELS, 8, out=out)
    assert not out.any()


@pytest.mark.parametrize("fit", VARIABLE_FITS)
def test_every_call_agrees_on_a_fit(fit):
    files = [FILE, samples.jpeg(200, 70, seed=1)]
    for file, fitted in zip(files, croplet.decode_and_fit(files, threads=2, **fit, **PILLOW), strict=True):
        pixels = samples.pillow_decode(file)
        geometry = croplet.fit_image(*pixels.shape[:2], **fit)
        assert geometry.shape == fitted.shape
        assert_array_equal(croplet.resize([pixels] * 2, **fit, **PILLOW), [fitted] * 2)
        attrs = {name: value for name, value in fit.items() if name not in ("size", "grids")}
        parts = croplet.decode_and_place(file, geometry.placements, **attrs, **PILLOW)
        assert b"".join(part.tobytes() for part in parts) == fitted.tobytes()
    with pytest.raises(croplet.InvalidArgumentError, match="call decode_and_fit"):
        croplet.decode_crop_resize(files, None, fit.get("size"), **attrs)


def test_failed_items_do_not_stop_the_others():
    files = [samples.png(), FILE, samples.cut(FILE), FILE]
    crops = croplet.try_decode_and_fit(files, shorter_side=30, out=[None, None, None, np.zeros(1)], **PILLOW)
    kinds = [croplet.NotJpegError, type(None), croplet.TruncatedError, croplet.InvalidArgumentError]
    assert [type(crop.error) for crop in crops] == kinds
    assert_array_equal(crops[1].image, by_pillow((30, 40)))
    assert crops[1].exact_rows == 120 > crops[2].exact_rows > 0
    with pytest.raises(croplet.TruncatedError, match=r"^item 1: "):
        croplet.decode_and_fit(files[1:], shorter_side=30)


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (TypeError, "not one Placement", lambda: croplet.place(PIXELS, Placement((4, 4)))),
        (TypeError, "croplet.Placement", lambda: croplet.place(PIXELS, [(4, 4)])),
        (TypeError, "croplet.Tiling", lambda: croplet.place(PIXELS, [Placement((4, 4), tiling=(2, 2))])),
        (TypeError, "list of files", lambda: croplet.decode_and_fit(FILE, 4)),
        (ValueError, "out has 2", lambda: croplet.place(PIXELS, [Placement((4, 4))], out=[None] * 2)),
        (ValueError, "window", lambda: croplet.decode_and_place(FILE, [Placement((4, 4), (0, 0, 121, 1))])),
        (ValueError, "til", lambda: croplet.place(PIXELS, [Placement((4, 4), tiling=Tiling(3, 3))])),
        (ValueError, "grids", lambda: croplet.fit_image(9, 9, 4, fit="llava_next", grids=[])),
        (ValueError, "flips has 1", lambda: croplet.resize([PIXELS] * 2, 4, flips=[True])),
        (ValueError, "size", lambda: croplet.resize(PIXELS)),
        (ValueError, "shape", lambda: croplet.resize(PIXELS[0], 4)),
        (ValueError, "overlap", lambda: croplet.place(x := np.ones((4, 4, 3), "f"), [Placement((4, 4))], out=[x])),
        (croplet.TruncatedError, "", lambda: croplet.decode_and_place(samples.cut(FILE), [Placement((4, 4))])),
        (croplet.OverLimitError, "", lambda: croplet.decode_and_place(FILE, [Placement((10**5, 10**5))])),
    ],
)
def test_bad_arguments_are_named(error, words, call):
    with pytest.raises(error, match=words or None):
        call()


@pytest.mark.parametrize("options", [{}, PILLOW])
def test_a_square_size_a_single_image_and_flips(options):
    expected = croplet.resize(PIXELS[None], (24, 24), **options)[0]
    assert_array_equal(croplet.resize(PIXELS, np.int64(24), **options), expected, strict=True)
    assert_array_equal(croplet.resize(PIXELS, 24, flips=True, **options), expected[:, ::-1])
    assert_array_equal(croplet.resize([PIXELS] * 2, 24, flips=[False, True], **options), [expected, expected[:, ::-1]])
    assert croplet.decode_crop_resize([FILE], None, 24, **options).shape == (1, 24, 24, 3)


@pytest.mark.parametrize("options", [{}, PILLOW])
def test_the_inputs_layout(options):
    expected = croplet.resize(PIXELS[None], (20, 30), layout="NCHW", **options)
    view = PIXELS[None].transpose(0, 3, 1, 2)
    for planes in (view, view.copy()):
        assert_array_equal(croplet.resize(planes, (20, 30), layout="NCHW", input_layout="NCHW", **options), expected)
        attrs = croplet.ResizeAttrs(layout="NCHW", input_layout="NCHW", **options)
        assert_array_equal(croplet.resize(planes, (20, 30), attrs=attrs), expected)
        with pytest.raises(croplet.InvalidArgumentError, match='input_layout="NCHW"'):
            croplet.resize(planes, (20, 30), layout="NCHW", **options)
    assert croplet.resize(view, (20, 30), layout="NCHW", input_layout="NHWC").shape == (1, 160, 20, 30)


def random_images(count):
    random = np.random.default_rng(5)
    return [random.integers(0, 256, (*random.integers(8, 150, 2), 3), np.uint8) for _ in range(count)]


# The fits that come from transformers are compared with it in test_transformers.py.
@pytest.mark.parametrize(("shorter_side", "size"), [(37, (32, 32)), (32, (29, 32)), (20, (27, 24))])
def test_the_centre_crop_is_torchvisions(shorter_side, size):
    transforms = pytest.importorskip("torchvision.transforms")
    original = transforms.Compose([transforms.Resize(shorter_side, Image.BICUBIC), transforms.CenterCrop(size)])
    for pixels in random_images(30):
        expected = original(Image.fromarray(pixels))
        assert_array_equal(croplet.resize(pixels, size, shorter_side=shorter_side, **PILLOW), expected)


@pytest.mark.parametrize(("enlarge", "pad_multiple"), [(True, 0), (False, 0), (True, 32)])
def test_the_letterbox_is_the_usual_recipe_on_opencv(enlarge, pad_multiple):
    cv2 = pytest.importorskip("cv2")
    size, options = np.array([96, 128]), {"fit": "letterbox", "match": "opencv", "pad_value": 114, "dtype": "uint8"}
    for pixels in random_images(30):
        ratio = min(*size / pixels.shape[:2], np.inf if enlarge else 1)
        inner = [round(side * ratio) for side in pixels.shape[:2]]
        padding = (size - inner) % pad_multiple if pad_multiple else size - inner
        borders = [round(total / 2 + nudge) for total in padding for nudge in (-0.1, 0.1)]
        expected = cv2.copyMakeBorder(cv2.resize(pixels, inner[::-1]), *borders, cv2.BORDER_CONSTANT, value=[114] * 3)
        assert_array_equal(
            croplet.resize(pixels, size, enlarge=enlarge, pad_multiple=pad_multiple, **options), expected
        )


@pytest.mark.parametrize("scaling", ["divide", "multiply", "fold"])
@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_normalisation_is_equal_to_the_bit(scaling, dtype):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    from torchvision.transforms import functional, v2

    levels = np.arange(256, dtype=np.uint8).repeat(3).reshape(16, 16, 3)
    planes = torch.from_numpy(levels).permute(2, 0, 1)
    for mean, stddev in np.random.default_rng(2).uniform(0.1, 0.9, (10, 2, 3)).tolist():
        if scaling == "fold":
            processor = transformers.ViTImageProcessor(do_resize=False, image_mean=mean, image_std=stddev)
            expected = processor(levels)["pixel_values"][0]
        else:
            scaled = functional.to_tensor(levels) if scaling == "divide" else v2.ToDtype(torch.float32, True)(planes)
            expected = functional.normalize(scaled, mean, stddev)
        out = torch.empty(3, 16, 16, dtype=getattr(torch, dtype))
        options = {"scale": 1 / 255, "mean": mean, "stddev": stddev, "scaling": scaling, "dtype": out.dtype}
        croplet.resize(levels, 16, match="pillow", layout="NCHW", out=out, **options)
        assert torch.equal(out, expected.to(out.dtype))


def test_bfloat16_and_int8_results():
    ml_dtypes = pytest.importorskip("ml_dtypes")
    options = {"size": 24, "match": "pillow", "scale": 1 / 255, "mean": 0.4}
    floats = croplet.resize(PIXELS, **options)
    halves = croplet.resize(PIXELS, dtype=ml_dtypes.bfloat16, **options)
    assert (halves.dtype, halves.tobytes()) == (ml_dtypes.bfloat16, floats.astype(ml_dtypes.bfloat16).tobytes())
    expected = np.clip(np.rint(floats * 512) - 5, -128, 127).astype(np.int8)
    quantised = croplet.resize(PIXELS, dtype=np.int8, int8_scale=1 / 512, int8_zero_point=-5, **options)
    assert_array_equal(quantised, expected, strict=True)
