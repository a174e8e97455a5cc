import dataclasses
import itertools
import pickle
from functools import partial

import attrs_stub
import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal

import croplet
from croplet import _native

FILE = samples.jpeg(orientation=6)
IMAGES = samples.picture(12, 16)[None].astype(np.float32)

# A call that each kind of attrs bears on.
CALLS = {
    croplet.JpegAttrs: lambda **attrs: croplet.decode_and_crop_jpeg(FILE, **attrs),
    croplet.GlimpseAttrs: partial(croplet.extract_glimpse, IMAGES, (9, 9), [[0.5, 0.5]], seed=1),
    croplet.ResizeAttrs: lambda **attrs: croplet.decode_crop_resize([FILE], None, (9, 9), **attrs),
    croplet.RandomWindowAttrs: lambda **attrs: [croplet.random_window(500, 400, 1, i, **attrs) for i in range(20)],
    croplet.TileAttrs: partial(croplet.tile, IMAGES, tiles=2),
    croplet.LrnAttrs: lambda **attrs: croplet.lrn(IMAGES, **attrs),
}


@pytest.mark.parametrize("kind", CALLS)
def test_the_defaults_are_the_librarys(kind):
    assert_array_equal(CALLS[kind](attrs=kind()), CALLS[kind](), strict=True)


@pytest.mark.parametrize("kind", CALLS)
def test_each_setter_changes_its_own_field_of_a_copy(kind):
    attrs = kind()
    for field in dataclasses.fields(kind):
        if field.compare:
            changed = getattr(attrs, f"with_{field.name}")("new")
            assert vars(changed) == vars(kind()) | {field.name: "new"}
    assert attrs == kind()


TABLES = {
    "jpeg": croplet.JpegAttrs,
    "glimpse": croplet.GlimpseAttrs,
    "resize": croplet.ResizeAttrs,
    "random_window": croplet.RandomWindowAttrs,
    "tile": croplet.TileAttrs,
    "lrn": croplet.LrnAttrs,
    "limits": croplet.Limits,
}


@pytest.mark.parametrize(
    ("table", "name", "value"),
    [(table, *row) for table in _native.attr_tables() for row in samples.other_values(table)],
)
def test_every_row_of_the_tables_is_a_field_a_setter_and_a_keyword(table, name, value):
    kind = TABLES[table]
    attrs = getattr(kind(), f"with_{name}")(value)
    assert attrs == kind(**{name: value}) != kind()
    assert f"\n{name}: " in kind.__mro__[-2].__doc__
    if kind is croplet.Limits:
        with pytest.raises(croplet.InvalidArgumentError, match=f"{name} must be positive"):
            croplet.read_jpeg_info(FILE, limits=kind(**{name: 0}))
        return
    with pytest.raises(TypeError, match=f"{name} must be"):
        CALLS[kind](**{name: object()})
    by_keyword = samples.outcome(CALLS[kind], croplet.InvalidArgumentError, **{name: value})
    if name not in ("seed", "tiles"):  # which the calls here give as keywords, and those win
        assert_array_equal(samples.outcome(CALLS[kind], croplet.InvalidArgumentError, attrs=attrs), by_keyword)


def test_the_stub_for_type_checkers_is_up_to_date():
    assert attrs_stub.STUB.read_text() == attrs_stub.stub_text(), f"run {attrs_stub.__file__}"


def test_setters_chain_and_keywords_win():
    attrs = croplet.JpegAttrs().with_channels(1).with_ratio(2)
    assert croplet.decode_and_crop_jpeg(FILE, attrs=attrs).shape == (60, 80, 1)
    assert croplet.decode_and_crop_jpeg(FILE, attrs=attrs, channels=3).shape == (60, 80, 3)


@pytest.mark.parametrize(
    "value", [croplet.Limits(max_scans=9), croplet.JpegAttrs(ratio=2), croplet.ResizeAttrs(mean=(1, 2, 3))]
)
def test_attrs_pickle_and_hash(value):
    assert {pickle.loads(pickle.dumps(value))} == {value}


def test_errors_and_outcomes_pickle():
    good, bad = pickle.loads(pickle.dumps(croplet.decode_and_crop_jpeg_batch([FILE, samples.png()])))
    assert good.image.shape == (120, 160, 3)
    with pytest.raises(croplet.NotJpegError, match="PNG"):
        _ = bad.image


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"chanels": 3}, TypeError, "chanels"),
        ({"attrs": croplet.GlimpseAttrs()}, TypeError, "centered"),
        ({"attrs": 3}, TypeError, "attrs"),
        ({"channels": 3.0}, TypeError, "channels"),
        ({"bgr": "false"}, TypeError, "bgr"),
        ({"dct_method": 1}, TypeError, "dct_method"),
        ({"bgr": 2}, croplet.InvalidArgumentError, "bgr.*2"),
        ({"channels": 2**32 + 3}, croplet.InvalidArgumentError, "4294967299"),
        ({"dct_method": "FLOAT"}, croplet.InvalidArgumentError, "INTEGER_ACCURATE.*FLOAT"),
        ({"dct_method": "INTEGER_FAST\0x"}, croplet.InvalidArgumentError, "dct_method"),
        ({"dct_method": "x" + "é" * 40}, croplet.InvalidArgumentError, "dct_method"),
        ({"acceptable_fraction": float("nan")}, croplet.InvalidArgumentError, "nan"),
        ({"limits": croplet.Limits(max_pixels=-1)}, croplet.InvalidArgumentError, "max_pixels.*-1"),
    ],
)
def test_a_bad_attribute_is_named(options, error, words):
    with pytest.raises(error, match=words):
        croplet.decode_and_crop_jpeg(FILE, **options)


OPENED = croplet.OpenedJpeg(FILE)
OFFSETS = [[0, 0]]


@pytest.mark.parametrize(
    "call",
    [
        *CALLS.values(),
        OPENED.info,
        OPENED.crop,
        partial(OPENED.crop_many, []),
        partial(croplet.read_jpeg_info, FILE),
        partial(croplet.try_decode_and_crop_jpeg, FILE),
        partial(croplet.decode_and_crop_jpeg_batch, []),
        partial(croplet.try_decode_crop_resize, [], None, (4, 4)),
        partial(croplet.resize, IMAGES, (4, 4)),
        partial(croplet.extract_glimpse_v2, IMAGES, (4, 4), OFFSETS),
        partial(croplet.extract_glimpse_batch, [], [], []),
        partial(croplet.extract_glimpse_v2_batch, [], [], []),
        partial(croplet.extract_glimpse_from_jpeg, FILE, (4, 4), OFFSETS),
        partial(croplet.extract_glimpse_v2_from_jpeg, FILE, (4, 4), OFFSETS),
        partial(croplet.local_response_normalization, IMAGES),
    ],
)
def test_a_misspelt_attribute_is_refused_whatever_its_value(call):
    for name, value in itertools.product(["chanels", "_ratio", "ratio\0", ""], [None, 0, 2]):
        with pytest.raises(TypeError, match=r"no attribute|unexpected keyword"):
            call(**{name: value})


def test_none_leaves_a_known_attribute_alone():
    assert croplet.read_jpeg_info(FILE, attrs=croplet.JpegAttrs(ratio=2), ratio=None).shape == (60, 80, 3)


def test_numpys_scalars_are_values():
    image = croplet.decode_and_crop_jpeg(FILE, ratio=np.int8(2), apply_orientation=np.True_)
    assert image.shape == (80, 60, 3)


def test_a_call_made_while_reading_arguments_leaves_the_limits_alone():
    class Meddler:
        def __index__(self):
            croplet.decode_and_crop_jpeg(FILE, limits=croplet.Limits())
            return 8

    with pytest.raises(croplet.OverLimitError):
        croplet.decode_and_crop_jpeg(FILE, (0, 0, Meddler(), 8), limits=croplet.Limits(max_pixels=100))
