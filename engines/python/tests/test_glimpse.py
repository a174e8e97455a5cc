import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal

import croplet

IMAGES = np.stack([samples.picture(20, 30, seed) for seed in range(3)])
OFFSETS = [[0.0, 0.0], [0.9, -0.7], [-1.0, 0.2]]
VERSIONS = [
    (croplet.extract_glimpse, croplet.extract_glimpse_batch, croplet.extract_glimpse_from_jpeg),
    (croplet.extract_glimpse_v2, croplet.extract_glimpse_v2_batch, croplet.extract_glimpse_v2_from_jpeg),
]


@pytest.mark.parametrize("case", samples.glimpse_cases(), ids=lambda case: case["id"])
def test_tensorflows_cases(case):
    def extract():
        return VERSIONS[case["version"] - 1][0](case["input"], case["size"], case["offsets"], **case["attrs"])

    if "expected" in case:
        assert_array_equal(extract(), case["expected"], strict=True)
    elif case["error"] == "noise_conflict":
        assert extract().shape[1:3] == tuple(case["size"])
    else:
        with pytest.raises(croplet.InvalidArgumentError):
            extract()


def test_uint8_stays_and_other_numbers_become_float32():
    def extract(images):
        return croplet.extract_glimpse_v2(images, (8, 8), OFFSETS, True, True, "zero")

    expected = extract(IMAGES)
    assert expected.dtype == np.uint8
    for images in (IMAGES.astype(np.float64), IMAGES.astype(">f4"), IMAGES.tolist(), np.asfortranarray(IMAGES, "f4")):
        assert_array_equal(extract(images), expected.astype(np.float32), strict=True)


def test_a_seed_repeats_the_noise():
    def extract(**options):
        return croplet.extract_glimpse(IMAGES, (40, 40), OFFSETS, noise="gaussian", **options)

    assert_array_equal(extract(seed=2**64 - 1), extract(seed=2**64 - 1, threads=2))
    assert not np.array_equal(extract(), extract())


@pytest.mark.parametrize(
    ("images", "size", "offsets", "words"),
    [
        (IMAGES[0], (4, 4), OFFSETS, r"input must have the shape .* not \[20, 30, 3\]"),
        (IMAGES, (4, 4), [0.0, 0.0], r"offsets must have the shape .* not \[2\]"),
        (IMAGES, (4, 4, 4), OFFSETS, "size must be 2 integers"),
        (IMAGES, (2**62, 2**62), OFFSETS, "4611686018427387904"),
    ],
)
def test_bad_shapes_are_named(images, size, offsets, words):
    with pytest.raises(croplet.Error, match=words):
        croplet.extract_glimpse(images, size, offsets)


@pytest.mark.parametrize(("single", "batch", "_"), VERSIONS)
def test_a_batch_mixes_shapes_types_and_failures(single, batch, _):
    inputs = [IMAGES, IMAGES, IMAGES[:1, :9].astype(np.float32)]
    sizes, offsets = [(5, 6), (-1, 6), (7, 3)], [OFFSETS, OFFSETS, OFFSETS[:1]]
    options = {"noise": "zero", "normalized": False}
    outcomes = batch(inputs, sizes, offsets, threads=2, **options)
    assert isinstance(outcomes[1].error, croplet.InvalidArgumentError)
    for i in (0, 2):
        assert_array_equal(outcomes[i].image, single(inputs[i], sizes[i], offsets[i], **options), strict=True)


@pytest.mark.parametrize("noise", ["zero", "uniform", "gaussian"])
@pytest.mark.parametrize("source", [bytes, croplet.OpenedJpeg])
@pytest.mark.parametrize(("single", "_", "from_jpeg"), VERSIONS)
def test_glimpses_of_a_jpeg_equal_those_of_its_pixels(single, _, from_jpeg, source, noise):
    file = samples.jpeg()
    images = [croplet.decode_and_crop_jpeg(file, ratio=2)] * len(OFFSETS)
    options = {"noise": noise, "seed": 5, "centered": False}
    expected = single(images, (16, 24), OFFSETS, **options)
    assert_array_equal(from_jpeg(source(file), (16, 24), OFFSETS, ratio=2, **options), expected, strict=True)
