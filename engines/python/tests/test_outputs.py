"""`out=`, and other libraries' tensors as arguments."""

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal

import croplet

FILE = samples.jpeg()
WINDOW = (10, 21, 64, 99)
CROP = croplet.decode_and_crop_jpeg(FILE, WINDOW)


def crop_into(out):
    return croplet.decode_and_crop_jpeg(FILE, WINDOW, out=out)


def test_an_array_is_filled_and_returned():
    out = np.zeros_like(CROP)
    assert crop_into(out) is out
    assert_array_equal(out, CROP)


def test_a_crop_lands_inside_a_larger_canvas():
    canvas, expected = np.full((2, 100, 200, 3), 7, np.uint8)
    crop_into(canvas[5:69, 30:129])
    expected[5:69, 30:129] = CROP
    assert_array_equal(canvas, expected)


def test_a_shaped_buffer_is_filled():
    memory = bytearray(CROP.size)
    crop_into(memoryview(memory).cast("B", CROP.shape))
    assert memory == CROP.tobytes()


@pytest.mark.parametrize(
    ("out", "words"),
    [
        (np.zeros((64, 100, 3), np.uint8), r"\[64, 99, 3\], not uint8 \[64, 100, 3\]"),
        (np.zeros(CROP.shape, np.int8), "not int8"),
        (np.broadcast_to(np.uint8(0), CROP.shape), "read-only"),
        (np.zeros(CROP.shape, np.uint8, order="F"), "contiguous"),
        (np.zeros(CROP.shape, np.uint8)[::-1], "contiguous"),
        (np.zeros(CROP.shape, np.uint8)[..., ::-1], "contiguous"),
    ],
)
def test_an_array_that_does_not_fit_is_refused_untouched(out, words):
    with pytest.raises(croplet.InvalidArgumentError, match=words):
        crop_into(out)
    assert not out.any()


def test_what_could_only_be_copied_is_refused():
    with pytest.raises(TypeError, match="out must be"):
        crop_into(CROP.tolist())


@pytest.mark.parametrize(
    "call",
    [
        lambda images: croplet.lrn(images, out=images),
        lambda images: croplet.resize(images, (4, 4), out=images),
        lambda images: croplet.tile(images[:1], (2, 1, 1, 1), out=images),
        lambda images: croplet.extract_glimpse(images, (4, 4), [[1, 1]] * 2, out=images),
    ],
)
def test_an_output_may_not_overlap_the_input(call):
    with pytest.raises(croplet.InvalidArgumentError, match="overlap"):
        call(np.ones((2, 4, 4, 3), np.float32))


def file_and_room():
    """The file, and an `out` for CROP that ends on its first byte."""
    memory = np.frombuffer(bytearray(CROP.size - 1) + FILE, np.uint8)
    return memory[CROP.size - 1 :], memory[: CROP.size].reshape(CROP.shape)


@pytest.mark.parametrize(
    "call",
    [
        lambda file, out: croplet.decode_and_crop_jpeg(file, WINDOW, out=out),
        lambda file, out: croplet.try_decode_and_crop_jpeg(file, WINDOW, out=out).image,
        lambda file, out: croplet.extract_glimpse_from_jpeg(file, WINDOW[2:], [[0, 0]], out=out[None]),
        lambda file, out: croplet.decode_crop_resize([file], None, WINDOW[2:], dtype="uint8", out=out[None]),
        lambda file, out: croplet.try_decode_crop_resize(
            [FILE] * 63 + [file], None, (1, 99), dtype="uint8", out=out[:, None]
        ),
    ],
)
def test_an_output_may_not_overlap_the_contents(call):
    file, out = file_and_room()
    with pytest.raises(croplet.InvalidArgumentError, match="overlap"):
        call(file, out)
    assert file.tobytes() == FILE


@pytest.mark.parametrize("order", [1, -1])
def test_an_item_may_not_overwrite_anothers_contents(order):
    file, out = file_and_room()
    crops = croplet.decode_and_crop_jpeg_batch([FILE, file][::order], [WINDOW] * 2, out=[out, None][::order])
    refused, spared = crops[::order]
    with pytest.raises(croplet.InvalidArgumentError, match="overlap"):
        _ = refused.image
    assert_array_equal(spared.image, CROP)
    assert file.tobytes() == FILE


def test_exactly_the_items_that_overlap_an_input_are_refused():
    random = np.random.default_rng(3)
    memory = np.zeros(400, np.uint8)

    def pieces(longest):
        starts, lengths = random.integers(0, 300, 6), random.integers(1, longest, 6)
        return [
            memory[start : start + length].reshape(1, 1, -1, 1) for start, length in zip(starts, lengths, strict=True)
        ]

    for _ in range(300):
        inputs, outs = pieces(60), pieces(10)
        outcomes = croplet.extract_glimpse_batch(inputs, [out.shape[1:3] for out in outs], [[[0, 0]]] * 6, out=outs)
        expected = [any(np.shares_memory(out, input) for input in inputs) for out in outs]
        assert [outcome.error is not None for outcome in outcomes] == expected


def test_torch_tensors_go_in_and_out():
    torch = pytest.importorskip("torch")
    contents = torch.frombuffer(bytearray(FILE), dtype=torch.uint8)
    out = torch.zeros(CROP.shape, dtype=torch.uint8)
    croplet.decode_and_crop_jpeg(contents, torch.tensor(WINDOW), out=out)
    assert_array_equal(out.numpy(), CROP)

    batch = torch.zeros((2, 3, 8, 8), dtype=torch.float16)
    options = {"layout": "NCHW", "dtype": "float16"}
    flips, mean = torch.tensor([False, True]), torch.tensor([1.0, 2.0, 3.0])
    croplet.decode_crop_resize(
        [contents] * 2, torch.tensor([WINDOW] * 2), (8, 8), flips=flips, mean=mean, out=batch, **options
    )
    expected = croplet.decode_crop_resize([FILE] * 2, [WINDOW] * 2, (8, 8), flips=[0, 1], mean=(1, 2, 3), **options)
    assert_array_equal(batch.numpy(), expected)


def test_tensorflow_tensors_go_in_but_are_never_written():
    tf = pytest.importorskip("tensorflow")
    assert_array_equal(croplet.decode_and_crop_jpeg(tf.constant(FILE), tf.constant(WINDOW)), CROP)
    crops = croplet.decode_and_crop_jpeg_batch(tf.constant([FILE, FILE]), tf.constant([WINDOW, WINDOW]))
    assert_array_equal([crop.image for crop in crops], [CROP, CROP])
    with pytest.raises(croplet.InvalidArgumentError, match="read-only"):
        crop_into(tf.zeros(CROP.shape, tf.uint8))
