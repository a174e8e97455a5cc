"""DLPack objects, bfloat16, and tensors that croplet cannot read."""

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal

import croplet
from croplet._arrays import as_array

FILE = samples.jpeg(40, 50)
IMAGES = samples.picture(20, 30)[None]


class OnlyDlpack:
    def __init__(self, values, device=None):
        array = np.array(values) if isinstance(values, list) else values
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = (lambda: device) if device else array.__dlpack_device__


@pytest.mark.parametrize(
    "call",
    [
        lambda given: croplet.decode_and_crop_jpeg(given(np.array(bytearray(FILE))), given([1, 2, 8, 9])),
        lambda given: croplet.decode_crop_resize(
            given(np.array([bytearray(FILE)] * 2)), given([[1, 2, 8, 9]] * 2), given([4, 5]), flips=given([0, 1])
        ),
        lambda given: croplet.resize(given(IMAGES[:, ::2]), (4, 5), mean=given([1.0, 2.0, 3.0])),
        lambda given: croplet.extract_glimpse(given(IMAGES), (4, 5), given([[0.0, 0.0]])),
        lambda given: croplet.tile(given(IMAGES), (1, 2, 1, 1)),
        lambda given: croplet.lrn(given(IMAGES)),
    ],
)
def test_a_dlpack_object_can_be_any_input(call):
    assert_array_equal(call(OnlyDlpack), call(np.asarray), strict=True)


def test_a_dlpack_object_on_a_gpu_is_refused():
    with pytest.raises(croplet.InvalidArgumentError, match="on a GPU"):
        croplet.resize(OnlyDlpack(IMAGES, device=(2, 0)), (4, 5))


def test_views_are_not_copied():
    torch = pytest.importorskip("torch")
    for tensor in (torch.zeros(2, 3, 4).permute(2, 0, 1), torch.zeros(4, 6, dtype=torch.bfloat16)[1:, ::2]):
        array = as_array(tensor)
        assert array.ctypes.data == tensor.data_ptr()
        assert array.strides == tuple(stride * tensor.element_size() for stride in tensor.stride())


def test_a_gradient_or_another_device_is_refused_by_name():
    torch = pytest.importorskip("torch")
    images = torch.ones(1, 8, 8, 3, requires_grad=True)
    with pytest.raises(croplet.InvalidArgumentError, match=r"gradient.*\.detach\(\)"):
        croplet.resize(images, (4, 4))
    with pytest.raises(croplet.InvalidArgumentError, match="gradient"):
        croplet.resize(IMAGES, (8, 8), out=images)
    with torch.no_grad():
        assert (croplet.resize(images, (4, 4)) == 1).all()
    with pytest.raises(croplet.InvalidArgumentError, match="is on meta"):
        croplet.resize(torch.ones(1, 8, 8, 3, device="meta"), (4, 4))


@pytest.mark.parametrize("library", ["torch", "ml_dtypes"])
def test_bfloat16_input_is_widened(library):
    module = pytest.importorskip(library)
    images = module.tensor(IMAGES).bfloat16() if library == "torch" else IMAGES.astype(module.bfloat16)
    assert_array_equal(croplet.resize(images, (4, 5)), croplet.resize(IMAGES.astype(np.float32), (4, 5)), strict=True)


def test_pytorchs_bfloat16_needs_no_ml_dtypes():
    pytest.importorskip("torch")
    code = """if True:
        import sys
        sys.modules["ml_dtypes"] = None
        import croplet, pytest, torch
        values, out = torch.tensor([1.5, -3]).bfloat16(), torch.zeros(4, dtype=torch.bfloat16)
        croplet.tile(values, [2], out=out)
        assert out.tolist() == [1.5, -3] * 2
        assert croplet.resize(values.reshape(1, 1, 1, 2), (1, 1)).ravel().tolist() == [1.5, -3]
        with pytest.raises(croplet.UnsupportedError, match="install ml_dtypes"):
            croplet.tile(values, [2])
    """
    samples.run_python(code)
