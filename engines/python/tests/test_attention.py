"""Layouts, views, 16-bit floats, several glimpses of each image and retinas."""

import tracemalloc

import numpy as np
import pytest
import samples
from numpy.testing import assert_allclose, assert_array_equal

import croplet

IMAGES = np.stack([samples.picture(20, 30, seed) for seed in range(3)])
PLANES = np.ascontiguousarray(IMAGES.transpose(0, 3, 1, 2))
OFFSETS = np.random.default_rng(0).uniform(-1, 1, (3, 4, 2)).astype(np.float32)
NOISES = ["zero", "uniform", "gaussian"]


def extract(images, offsets=OFFSETS, size=(6, 8), **options):
    return croplet.extract_glimpse(images, size, offsets, seed=1, **options)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("dtype", [np.uint8, np.float16, np.float32])
def test_nchw_gives_the_same_values_on_other_axes(dtype, noise):
    expected = np.moveaxis(extract(IMAGES.astype(dtype), noise=noise, scales=2), -1, -3)
    assert (expected.shape, expected.dtype) == ((3, 4, 2, 3, 6, 8), dtype)
    assert_array_equal(extract(PLANES.astype(dtype), noise=noise, scales=2, layout="NCHW"), expected, strict=True)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(
    "view",
    [
        PLANES.transpose(0, 2, 3, 1),
        np.float32(IMAGES)[::-1, ::2, ::-1, ::-1],
        np.float16(IMAGES).swapaxes(1, 2)[:, 3:, :-2, 1:],
        np.broadcast_to(IMAGES[:1, :, :, :1], IMAGES.shape),
        np.frombuffer(b"." + np.float32(IMAGES).tobytes(), np.float32, offset=1).reshape(IMAGES.shape),
    ],
    ids=["permuted", "reversed", "sliced", "expanded", "unaligned"],
)
def test_a_view_equals_its_copy(view, noise):
    assert_array_equal(extract(view, noise=noise), extract(view.copy(), noise=noise), strict=True)


def test_a_view_is_not_copied():
    view = np.zeros((3, 3, 1000, 1000), np.float16).transpose(0, 2, 3, 1)
    tracemalloc.start()
    extract(view)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < view.nbytes / 100


def test_out_may_not_lie_under_a_reversed_view():
    memory = np.zeros((2, 6, 8, 3), np.float32)
    with pytest.raises(croplet.InvalidArgumentError, match="overlap"):
        extract(memory[::-1], OFFSETS[:2, 0], (1, 1), out=memory[0, 0, :2].reshape(2, 1, 1, 3))


@pytest.mark.parametrize("noise", NOISES)
def test_several_glimpses_equal_those_of_repeated_images(noise):
    expected = extract(IMAGES.repeat(4, 0), OFFSETS.reshape(-1, 2), noise=noise).reshape(3, 4, 6, 8, 3)
    assert_array_equal(extract(IMAGES, noise=noise), expected, strict=True)
    (outcome,) = croplet.extract_glimpse_batch([IMAGES], [(6, 8)], [OFFSETS], noise=noise, seed=1)
    assert_array_equal(outcome.image, expected, strict=True)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_a_retina_equals_pytorchs_pooling_of_each_glimpse(dtype, noise):
    torch = pytest.importorskip("torch")
    images = torch.from_numpy(IMAGES).permute(0, 3, 1, 2).to(getattr(torch, dtype))

    def glimpses(side, *scales):
        out = torch.empty(3, *scales, 3, side, side, dtype=images.dtype)
        extract(images, OFFSETS[:, 0], (side, side), noise=noise, layout="NCHW", scales=sum(scales), out=out)
        return out

    pooled = [torch.nn.functional.avg_pool2d(glimpses(5 << scale), 1 << scale) for scale in range(3)]
    assert_allclose(glimpses(5, 3).float(), torch.stack(pooled, 1).float(), rtol=4 * torch.finfo(images.dtype).eps)


@pytest.mark.parametrize("noise", NOISES)
def test_retinas_of_a_jpeg_equal_those_of_its_pixels(noise):
    file, rows = samples.jpeg(), np.zeros(4, np.int32)
    options = {"noise": noise, "layout": "NCHW", "scales": 3}
    expected = extract(croplet.decode_and_crop_jpeg(file).transpose(2, 0, 1)[None], OFFSETS[:1], **options)[0]
    retinas = croplet.extract_glimpse_from_jpeg(file, (6, 8), OFFSETS[0], exact_rows=rows, seed=1, **options)
    assert_array_equal(retinas, expected, strict=True)
    assert_array_equal(rows, 6)


@pytest.mark.parametrize(
    ("images", "offsets", "options", "words"),
    [
        (PLANES[0], OFFSETS, {"layout": "NCHW"}, r"\[batch, channels, height, width\], not \[3, 20, 30\]"),
        (IMAGES, OFFSETS[:2], {}, "there are 8 offsets, but 4 for each of 3 images are needed"),
        (IMAGES, OFFSETS[:, :0], {}, "k must be at least 1"),
        (IMAGES, OFFSETS[None], {}, r"\[count, 2\] or \[batch, k, 2\], not \[1, 3, 4, 2\]"),
        (IMAGES, OFFSETS, {"scales": 9}, "scales must be from 0 to 8, not 9"),
    ],
)
def test_bad_shapes_are_named(images, offsets, options, words):
    with pytest.raises(croplet.InvalidArgumentError, match=words):
        extract(images, offsets, **options)


@pytest.mark.filterwarnings("error")
def test_a_forgotten_layout_is_pointed_out():
    with pytest.warns(UserWarning, match=r'\[3, 3, 20, 30\] looks like NCHW: pass layout="NCHW"') as caught:
        as_tensorflow_has_it = extract(PLANES)
    assert caught[0].filename == __file__
    assert_array_equal(extract(PLANES, layout="NHWC"), as_tensorflow_has_it)
    assert extract(PLANES, size=(3, 8)).shape == (3, 4, 3, 8, 30)
    assert extract(IMAGES[:, :3]).shape == (3, 4, 6, 8, 3)
    torch = pytest.importorskip("torch")
    with pytest.raises(croplet.InvalidArgumentError, match="looks like NCHW"):
        extract(torch.from_numpy(PLANES))
    (outcome,) = croplet.extract_glimpse_batch([torch.from_numpy(PLANES)], [(6, 8)], [OFFSETS])
    assert "looks like NCHW" in str(outcome.error)


@pytest.mark.filterwarnings("error")
def test_an_out_that_fits_settles_the_layout():
    torch = pytest.importorskip("torch")
    expected = extract(PLANES, layout="NHWC")
    for images in PLANES, torch.from_numpy(PLANES):
        assert_array_equal(extract(images, out=np.empty_like(expected)), expected)


def test_a_gradient_is_refused():
    torch = pytest.importorskip("torch")
    images, offsets = torch.rand(3, 9, 9, 1), torch.from_numpy(OFFSETS)
    for arguments in (images.clone().requires_grad_(), offsets), (images, offsets.clone().requires_grad_()):
        with pytest.raises(croplet.InvalidArgumentError, match=r"requires a gradient, but .*glimpses.* have none"):
            extract(*arguments)


def test_the_example_learns():
    pytest.importorskip("torch")
    script = (samples.ROOT / "examples" / "attention_glimpses.py").read_text()
    assert float(samples.run_python(script, 60, OMP_NUM_THREADS="1").removeprefix("accuracy")) > 0.9
