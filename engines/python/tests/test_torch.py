"""croplet.torch against the transforms themselves: the same tensors, and the same generator states afterwards."""

import copy
import io
import logging
import pickle
import random
import warnings

import numpy as np
import pytest
import samples
from PIL import Image, ImageFile, ImageOps

torch = pytest.importorskip("torch")
torchvision = pytest.importorskip("torchvision")
timm = pytest.importorskip("timm")

from timm.data import create_transform  # noqa: E402
from torchvision import transforms as v1  # noqa: E402
from torchvision.transforms import v2  # noqa: E402

import croplet.torch  # noqa: E402
from croplet._report import Reason  # noqa: E402
from croplet.torch import accelerate  # noqa: E402

MEAN, STDDEV = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
BICUBIC, LANCZOS, NEAREST = (v1.InterpolationMode[name] for name in ("BICUBIC", "LANCZOS", "NEAREST"))

# Wide, tall enough for Pillow 13's other order of passes, smaller than the crops, grey and progressive.
FILES = [
    samples.jpeg(120, 161, orientation=6),
    samples.jpeg(203, 77, seed=1, subsampling=0),
    samples.jpeg(21, 30, seed=2),
    samples.jpeg(64, 64, seed=3, mode="L"),
    samples.jpeg(90, 300, seed=4, progressive=True),
]


def opened(contents):
    return Image.open(io.BytesIO(contents)).convert("RGB")


def seeded(seed, transform, source):
    """The result, and the state in which it leaves each generator."""
    torch.default_generator.manual_seed(seed)
    random.seed(seed)
    np.random.seed(seed)
    return transform(source), (torch.get_rng_state().numpy().tobytes(), random.getstate(), np.random.random())


def facts(result):
    """All that a later step could tell of a result."""
    if isinstance(result, Image.Image):
        return result.mode, result.size, result.info, result.tobytes()
    if isinstance(result, np.ndarray):
        return result.dtype, result.shape, result.strides, result.tobytes()
    bits = result.contiguous().view(torch.uint8).numpy().tobytes()
    return type(result), result.dtype, result.shape, np.argsort(result.stride()).tolist(), bits


def assert_same(transform, files=FILES, seeds=4, given=bytes, fast=None):
    """Returns the report."""
    fast = fast or accelerate(transform)
    for index, contents in enumerate(files):
        for seed in range(index * seeds, (index + 1) * seeds):
            expected, expected_states = seeded(seed, transform, opened(contents))
            actual, actual_states = seeded(seed, fast, given(contents))
            same_result, same_states = facts(actual) == facts(expected), actual_states == expected_states
            assert same_result, f"file {index}, seed {seed}"
            assert same_states, f"file {index}, seed {seed}"
    return fast.report()


def normalized(*steps, library=v1):
    if library is v1:
        return v1.Compose([*steps, v1.ToTensor(), v1.Normalize(MEAN, STDDEV)])
    return v2.Compose([*steps, v2.ToImage(), v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STDDEV)])


def tensor_first(*steps):
    last = v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STDDEV)
    return v2.Compose([v2.ToImage(), v2.ToDtype(torch.uint8, scale=True), *steps, *last])


def training(**options):
    return create_transform(48, is_training=True, **options)


TRAINING = normalized(v1.RandomResizedCrop(48), v1.RandomHorizontalFlip())

WHOLLY_FUSED = {
    **{
        f"{name} {case}": normalized(*steps, library=t)
        for name, t in {"v1": v1, "v2": v2}.items()
        for case, steps in {
            "training": [t.RandomResizedCrop((40, 56), interpolation=BICUBIC), t.RandomHorizontalFlip(0.3)],
            "no window fits": [t.RandomResizedCrop(32, scale=(2, 3))],
            "evaluation": [t.Resize(55), t.CenterCrop(48)],
            "longest side": [t.Resize(50, LANCZOS, max_size=70)],
            "Pillow's filter number": [t.Resize((33, 70), 3)],
            "padding crop": [t.CenterCrop((69, 100)), t.RandomHorizontalFlip()],
            "random crop": [t.Resize(48), t.RandomHorizontalFlip(), t.RandomCrop(48)],
            "padded random crop": [t.Resize(32), t.RandomCrop(32, padding=4), t.RandomHorizontalFlip()],
            "wide border": [t.RandomHorizontalFlip(), t.RandomCrop((60, 70), padding=[20, 20], fill=(1, 2, 3))],
            "flip first": [t.RandomHorizontalFlip(), t.RandomResizedCrop(48)],
            "jitter": [t.RandomResizedCrop(48), t.ColorJitter(0.9, 0.9, 0.9)],
            "part of jitter": [t.ColorJitter(contrast=0.4)],
            "no geometry": [],
        }.items()
    },
    "tensor first, training": tensor_first(v2.RandomResizedCrop(48), v2.RandomHorizontalFlip()),
    "tensor first, evaluation": tensor_first(v2.Resize(55, BICUBIC), v2.CenterCrop(48)),
    "pure tensor": v2.Compose([v2.Resize(30), v2.RGB(), v2.ToImage(), v2.ToDtype(torch.float32), v2.ToPureTensor()]),
    "uint8": v1.Compose([v1.Resize(30), v1.PILToTensor()]),
    "float16": v1.Compose([v1.Resize(30), v1.ToTensor(), v1.Normalize(0.5, 0.5), v1.ConvertImageDtype(torch.half)]),
    "to a PIL image": v1.Resize(30),
    "nested": v1.Compose([torch.nn.Sequential(v1.Resize(40), v2.CenterCrop(32)), normalized()]),
    "preset": torchvision.models.ResNet50_Weights.IMAGENET1K_V2.transforms(),
    "bicubic preset": torchvision.models.EfficientNet_B0_Weights.DEFAULT.transforms(crop_size=48, resize_size=55),
    **{
        f"timm {mode} {size}": create_transform(size, crop_mode=mode, interpolation="bicubic", crop_pct=0.9)
        for mode in ("center", "squash", "border")
        for size in (48, (3, 40, 56))
    },
    "timm trimmed": create_transform(48, crop_border_pixels=4),
    "timm evaluation, prefetcher": create_transform(48, use_prefetcher=True),
    "timm training": training(interpolation="random"),
    "timm training, no jitter": training(interpolation="random", color_jitter=None),
    "timm training, no augmentation": training(no_aug=True),
    "timm training, prefetcher": training(interpolation="random", use_prefetcher=True),
    "timm array": v1.Compose([v1.Resize(30), timm.data.transforms.ToNumpy()]),
}


@pytest.mark.parametrize("given", [bytes, opened])
@pytest.mark.parametrize("name", WHOLLY_FUSED)
def test_common_transforms_are_fused_and_equal(name, given):
    report = assert_same(WHOLLY_FUSED[name], given=given)
    assert (report.unfused, report.fallbacks, report.accelerated) == ((), {}, 4 * len(FILES))


class Wider(v1.Resize):
    def forward(self, image):
        return super().forward(image).resize((50, 20))


class Backwards(v1.Compose):
    def __call__(self, image):
        return v1.Compose(self.transforms[::-1])(image)


def hooked(step):
    step.register_forward_hook(lambda _step, _inputs, image: ImageOps.invert(image))
    return step


def patched(step):
    step.get_params = lambda *_: (1, 2, 10, 12)
    return step


PARTLY_FUSED = {
    "RandAugment": (training(auto_augment="rand-m9-mstd0.5-inc1", re_prob=0.5), ["RandAugment", "RandomErasing"]),
    "RandAugment, prefetcher": (training(auto_augment="rand-m9", use_prefetcher=True), ["RandAugment"]),
    "jitter after 3-Augment": (training(auto_augment="3a"), ["AutoAugment"]),
    "erasing": (training(re_prob=0.7, re_mode="pixel"), ["RandomErasing"]),
    "hue": (training(color_jitter=(0.4, 0.4, 0.4, 0.1)), ["ColorJitter"]),
    "vertical flip": (training(vflip=0.5), ["RandomVerticalFlip"]),
    "reflection": (training(train_crop_mode="rkrc", interpolation="random", hflip=0), ["CenterCropOrPad"]),
    "nearest": (normalized(v1.CenterCrop(20), v1.Resize(48, NEAREST)), ["Resize"]),
    "uneven border": (normalized(v1.Resize(32), v1.RandomCrop(32, padding=(4, 2))), ["RandomCrop"]),
    "mirrored border": (normalized(v2.RandomCrop(20, padding=4, padding_mode="reflect")), ["RandomCrop"]),
    "border of a tensor": (v2.Compose([v2.ToImage(), v2.RandomCrop(20, padding=4)]), ["RandomCrop"]),
    "subclass": (normalized(Wider(30), v1.CenterCrop(16)), ["Wider", "CenterCrop"]),
    "subclass of Compose": (Backwards([v1.ToTensor(), v1.Resize(30)]), ["Backwards"]),
    "hook": (normalized(hooked(v1.Resize(30))), ["Resize"]),
    "patched method": (normalized(patched(v1.RandomResizedCrop(30))), ["RandomResizedCrop"]),
    "function": (ImageOps.exif_transpose, ["exif_transpose"]),
    "EXIF after a resize": (normalized(v1.Resize(30), ImageOps.exif_transpose), ["exif_transpose"]),
    "EXIF after padding": (normalized(v1.CenterCrop((130, 60)), ImageOps.exif_transpose), ["exif_transpose"]),
    "grey": (v1.Compose([v1.Resize(30), v1.Grayscale(), v1.ColorJitter(0.4), v1.ToTensor()]), ["Grayscale"]),
    "resize of floats": (v1.Compose([v1.ToTensor(), v1.Resize(30)]), ["Resize"]),
    "v1 on a uint8 tensor": (v1.Compose([v1.PILToTensor(), v1.Resize(30)]), ["Resize"]),
    "no antialias": (v2.Compose([v2.ToImage(), v2.Resize(30, antialias=False)]), ["Resize"]),
    "noise follows strides": (
        v2.Compose([tensor_first(v2.RandomResizedCrop(48)), v2.GaussianNoise()]),
        ["GaussianNoise"],
    ),
    "float64": (v1.Compose([v1.PILToTensor(), v1.ConvertImageDtype(torch.float64)]), ["ConvertImageDtype"]),
    "normalised twice": (v1.Compose([normalized(), v1.Normalize(0.3, 0.7)]), ["Normalize"]),
    "mean image": (normalized(v1.Resize((16, 16))), ["Normalize"]),
}
PARTLY_FUSED["mean image"][0].transforms[-1].mean = torch.linspace(0, 1, 16)[None, None]


@pytest.mark.parametrize("given", [bytes, opened])
@pytest.mark.parametrize("name", PARTLY_FUSED)
def test_other_steps_run_as_they_were(name, given):
    transform, unfused = PARTLY_FUSED[name]
    report = assert_same(transform, given=given)
    assert list(report.unfused) == unfused
    assert set(report.fallbacks) <= ({Reason.NO_GAIN.value} if given is opened else set())


@pytest.mark.parametrize("seed", range(40))
def test_any_order_of_crops_resizes_and_flips(seed):
    choose = random.Random(seed)
    makers = [
        lambda t, size: t.Resize(size, choose.choice([2, 3])),
        lambda t, size: t.Resize(size[0]),
        lambda t, size: t.CenterCrop(size),
        lambda t, size: t.RandomResizedCrop(size),
        lambda t, size: t.RandomHorizontalFlip(),
        lambda t, size: timm.data.transforms.CenterCropOrPad(size, fill=[size[0], 200, size[1]]),
    ]
    steps = [
        choose.choice(makers)(choose.choice([v1, v2]), (choose.randint(8, 90), choose.randint(8, 90))) for _ in range(5)
    ]
    assert assert_same(v1.Compose(steps), FILES[:3], seeds=3).unfused == ()


def saved(form, mode="RGB"):
    file = io.BytesIO()
    Image.fromarray(samples.picture(40, 50)).convert(mode).save(file, form)
    return file.getvalue()


def without_last_scan(contents):
    return contents[: contents.rindex(b"\xff\xda")] + b"\xff\xd9"


@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        (saved("PNG", "RGBA"), "not a JPEG file"),
        (saved("GIF"), "not a JPEG file"),
        (saved("JPEG", "CMYK"), "CMYK or YCCK"),
        (without_last_scan(FILES[4]), "progressive with scans left out"),
        (samples.damaged(FILES[0]), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("transform", [normalized(v1.RandomResizedCrop(48, scale=(0.9, 1))), training(scale=(0.9, 1))])
def test_other_files_go_through_the_original(transform, contents, reason):
    report = assert_same(transform, [contents])
    assert (report.accelerated, report.fallbacks) == (0, {reason: 4})


def test_the_steps_stay_fused_for_a_file_that_pillow_decodes(monkeypatch):
    fast = accelerate(TRAINING)
    fast(FILES[0])
    monkeypatch.delattr(Image.Image, "resize")
    assert fast(saved("PNG")).shape == (3, 48, 48)


def test_another_format_does_not_take_back_the_draws_of_other_threads(monkeypatch):
    draws, real = [], croplet.torch.exact_info
    monkeypatch.setattr(croplet.torch, "exact_info", lambda contents: draws.append(torch.rand(4)) or real(contents))
    accelerate(normalized())(saved("PNG"))
    assert not torch.equal(torch.rand(4), *draws)


def test_a_pil_image_that_is_only_cropped_stays_in_pillow():
    assert assert_same(v1.RandomCrop(20), FILES[:1], given=opened).fallbacks == {Reason.NO_GAIN.value: 4}


def test_an_open_file_is_read_from_its_start():
    file = io.BytesIO()
    file.write(FILES[0])
    assert assert_same(TRAINING, FILES[:1], given=lambda _: file).accelerated == 4


def test_the_transforms_attributes_can_be_read():
    assert accelerate(TRAINING).transforms is TRAINING.transforms


def test_data_after_the_end_of_a_file_is_no_reason_to_fall_back():
    assert assert_same(TRAINING, [contents + b"trailer" for contents in FILES]).fallbacks == {}


@pytest.mark.parametrize("contents", [FILES[0], FILES[4]], ids=["sequential", "progressive"])
def test_pillow_judges_a_cut_file_even_if_the_window_is_whole(contents, monkeypatch):
    transform, cut = normalized(v1.CenterCrop(8)), contents[:-40]
    with pytest.raises(OSError, match="truncated"):
        accelerate(transform)(cut)
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    assert assert_same(transform, [cut]).fallbacks == {"cut short": 4}


def test_pillows_limit_on_pixels_holds(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 15000)
    with pytest.warns(Image.DecompressionBombWarning):
        accelerate(TRAINING)(FILES[0])
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 5000)
    with pytest.raises(Image.DecompressionBombError):
        accelerate(TRAINING)(FILES[0])


def test_an_image_that_croplet_refuses_after_another_step_is_converted_by_the_original():
    transform = v1.Compose([lambda image: image.crop((0, 0, 0, 5)), timm.data.transforms.ToNumpy()])
    assert accelerate(transform)(FILES[0]).shape == transform(opened(FILES[0])).shape


def test_a_crop_that_pads_a_tensor_goes_through_the_original():
    report = assert_same(tensor_first(v2.CenterCrop(48)))
    assert report.fallbacks == {"a size that the fused steps do not cover": 4}


def test_the_originals_errors_are_kept(tmp_path):
    (tmp_path / "notes.jpg").write_text("no image")
    with pytest.raises(Image.UnidentifiedImageError, match=r"notes\.jpg"):
        accelerate(TRAINING)(tmp_path / "notes.jpg")
    with pytest.raises(FileNotFoundError):
        accelerate(TRAINING)(tmp_path / "absent.jpg")
    with pytest.raises(ValueError, match="crop size"):
        accelerate(v1.RandomCrop(500))(FILES[0])
    with pytest.raises(ValueError, match="zero"):
        accelerate(v1.Compose([v1.ToTensor(), v1.Normalize(0, 0)]))(FILES[0])
    with pytest.raises(TypeError, match="not a tuple"):
        accelerate(training(separate=True))


def test_every_form_of_a_file(tmp_path):
    path = tmp_path / "photo.jpg"
    path.write_bytes(FILES[0])
    forms = [lambda _: path, lambda _: str(path), bytearray, memoryview, io.BytesIO]
    forms += [lambda contents: np.frombuffer(contents, np.uint8), lambda contents: torch.tensor(list(contents)).byte()]
    for given in forms:
        assert assert_same(TRAINING, FILES[:1], given=given).accelerated == 4


def test_other_inputs_go_to_the_original_as_they_are():
    transform = v2.Compose([v2.RandomResizedCrop(20), v2.ToImage()])
    fast, image = accelerate(transform), opened(FILES[0])
    for source in image.convert("L"), v2.functional.pil_to_tensor(image):
        assert facts(seeded(1, fast, source)[0]) == facts(seeded(1, transform, source)[0])
    actual, label = seeded(1, lambda contents: fast(contents, 7), FILES[0])[0]
    assert (facts(actual), label) == (facts(seeded(1, transform, image)[0]), 7)
    assert sum(fast.report().fallbacks.values()) == 3


def test_later_changes_to_the_transform_are_followed():
    transform = training()
    fast = accelerate(transform)
    for change in (
        lambda: setattr(transform.transforms[0], "size", (30, 30)),
        lambda: setattr(transform.transforms[-1], "mean", torch.zeros(3)),
        lambda: transform.transforms.insert(1, v1.RandomRotation(20)),
        lambda: setattr(fast, "transform", TRAINING),
        lambda: torch.set_default_dtype(torch.float64),
    ):
        fast(FILES[0])
        change()
        try:
            assert_same(fast.transform, FILES[:1], fast=fast)
        finally:
            torch.set_default_dtype(torch.float32)


def test_accelerating_draws_no_random_number():
    assert seeded(0, lambda t: accelerate(t).report(), training())[1] == seeded(0, id, None)[1]


@pytest.mark.parametrize("duplicate", [lambda fast: pickle.loads(pickle.dumps(fast)), copy.deepcopy])
def test_a_copy_gives_the_same_tensors_and_counts_for_itself(duplicate):
    fast = accelerate(training(auto_augment="rand-m9"))
    fast(FILES[0])
    assert assert_same(fast.transform, FILES[:1], fast=duplicate(fast)).accelerated == 4
    assert fast.report().accelerated == 1


def test_the_report_and_the_log(tmp_path, caplog):
    (tmp_path / "odd.JPEG").write_bytes(samples.png())
    fast = accelerate(training(auto_augment="rand-m9"))
    with caplog.at_level(logging.INFO, "croplet"):
        fast(FILES[0])
        fast(tmp_path / "odd.JPEG")
    assert str(fast.report()).splitlines() == [
        "Fused: RandomResizedCropAndInterpolation, RandomHorizontalFlip, MaybeToTensor, Normalize",
        "Not fused: RandAugment",
        "Images: 1 accelerated, 1 through the original",
        "  1 not a JPEG file",
    ]
    (message,) = caplog.messages
    assert "odd.JPEG" in message
    assert "PNG" in message


@pytest.mark.skipif(not samples.CORPUS.is_dir(), reason="needs the corpus")
def test_unusual_files(monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    fast = accelerate(training())
    for path in sorted((samples.CORPUS / "variants").iterdir()):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                opened(path.read_bytes())
            except OSError:
                continue
            assert_same(fast.transform, [path.read_bytes()], seeds=1, fast=fast)
    assert fast.report().accelerated > 70
