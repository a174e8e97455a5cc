"""`croplet.transformers.accelerate` beside the processors that it is given."""

import copy
import io
import pickle

import numpy as np
import pytest
import samples
from PIL import Image, ImageFile

import croplet

transformers = pytest.importorskip("transformers")
torch = pytest.importorskip("torch")

FILES = [
    samples.jpeg(150, 203),
    samples.jpeg(301, 97, seed=1, progressive=True, subsampling=0),
    samples.jpeg(31, 40, seed=2, mode="L"),
    samples.jpeg(64, 64, seed=3, orientation=6),
]
PINPOINTS = [[32, 64], [64, 32], [64, 64], [96, 32], [32, 96]]
# The checkpoints' own sizes are in test_model_table.py and in the tests of real models. These are smaller, for speed.
PROCESSORS = {
    "clip": ("CLIP", {}),
    "clip without a crop": ("CLIP", {"size": {"shortest_edge": 40}, "do_center_crop": False, "do_pad": True}),
    "siglip": ("Siglip", {}),
    "vit": ("ViT", {}),
    "vit, unscaled": ("ViT", {"do_rescale": False, "do_normalize": False, "resample": 1}),
    "vit, not normalised": ("ViT", {"do_normalize": False}),
    "deit": ("DeiT", {"size": {"height": 61, "width": 50}, "crop_size": {"height": 40, "width": 47}}),
    "dinov2": ("Bit", {"size": {"shortest_edge": 256}, "image_mean": [0.485, 0.456, 0.406]}),
    "convnext": ("ConvNext", {"size": {"shortest_edge": 224}}),
    "convnext 384": ("ConvNext", {}),
    "detr": ("Detr", {"size": {"shortest_edge": 80, "longest_edge": 133}}),
    "detr, fixed": ("Detr", {"size": {"height": 50, "width": 60}, "pad_size": {"height": 64, "width": 64}}),
    "qwen2": ("Qwen2VL", {"max_pixels": 20000}),
    "qwen3": ("Qwen2VL", {"patch_size": 16, "image_mean": [0.5] * 3, "image_std": [0.5] * 3, "min_pixels": 65536}),
    "qwen, one frame": ("Qwen2VL", {"temporal_patch_size": 1}),
    "llava-next": ("LlavaNext", {"size": {"shortest_edge": 32}, "crop_size": 32, "image_grid_pinpoints": PINPOINTS}),
    "internvl": ("GotOcr2", {"size": {"height": 48, "width": 48}, "crop_to_patches": True}),
    "internvl, one tile": ("GotOcr2", {"size": {"height": 48, "width": 48}}),
}
either_backend = pytest.mark.parametrize("backend", ["", "Pil"])


def make(name, backend=""):
    prefix, settings = PROCESSORS[name]
    processor = getattr(transformers, f"{prefix}ImageProcessor{backend}")(**copy.deepcopy(settings))
    return processor, croplet.transformers.accelerate(processor)


def opened(file):
    return Image.open(io.BytesIO(file)).convert("RGB")


def assert_same(actual, expected):
    assert type(actual) is type(expected)
    if hasattr(expected, "keys"):
        assert_same(list(actual.items()), list(expected.items()))
    elif isinstance(expected, (list, tuple)):
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_array_equal(np.asarray(actual), np.asarray(expected), strict=True)


def counts(fast):
    report = fast.report()
    return report.accelerated, report.fallbacks


@either_backend
@pytest.mark.parametrize("name", PROCESSORS)
def test_outputs_are_equal(name, backend):
    processor, fast = make(name, backend)
    images = list(map(opened, FILES))
    for tensors in ("pt", "np", None):
        assert_same(fast(FILES, return_tensors=tensors), processor(images, return_tensors=tensors))
    assert_same(fast([images[:1], images[1:]]), processor([images[:1], images[1:]]))
    assert_same(fast.preprocess(FILES[0]), processor(images[0]))
    assert counts(fast) == (17, {})


@either_backend
@pytest.mark.parametrize("name", ["clip", "convnext", "detr", "qwen2", "llava-next", "internvl"])
def test_geometries_agree_on_random_sizes(name, backend):
    processor, fast = make(name, backend)
    random = np.random.default_rng(1)
    for height, width in [(1, 1), (3, 3), (3, 50), (64, 32), *np.exp(random.uniform(1.5, 6, (20, 2))).astype(int)]:
        image = Image.fromarray(random.integers(0, 256, (height, width, 3), np.uint8))
        assert_same(fast(image), processor(image))
    assert counts(fast) == (24, {})


@either_backend
def test_paths_are_turned_upright_as_the_original_turns_them(backend, tmp_path):
    processor, fast = make("detr", backend)
    xmp = b'<x:xmpmeta><rdf:Description tiff:Orientation="6"/></x:xmpmeta>'
    files = [samples.jpeg(50, 70, orientation=turn) for turn in range(1, 9)] + [samples.jpeg(50, 70, xmp=xmp)]
    paths = [tmp_path / f"{index}.jpg" for index in range(len(files))]
    for path, file in zip(paths, files, strict=True):
        path.write_bytes(file)
    expected = processor(list(map(str, paths)))
    assert_same(fast(list(map(str, paths))), expected)
    assert_same(fast(paths), expected)
    assert counts(fast)[0] == (18 if backend else 16)  # torchvision does not read XMP.
    assert_same(fast(fast.fetch_images(paths)), expected)


@either_backend
def test_other_inputs(backend):
    processor, fast = make("clip", backend)
    image, file = opened(FILES[0]), FILES[0]
    for same in (bytearray(file), memoryview(file), io.BytesIO(file), np.frombuffer(file, np.uint8)):
        assert_same(fast(same), processor(image))
    translucent = image.copy()
    translucent.putalpha(100)
    pixels = np.array(image)
    for other in (
        translucent,
        image.convert("P"),
        pixels,
        np.stack([pixels] * 2),
        torch.tensor(pixels).permute(2, 0, 1),
    ):
        assert_same(fast(other), processor(other))
    assert counts(fast) == (10, {})
    assert_same(fast([file, pixels / 255]), processor([image, pixels / 255]))
    assert counts(fast) == (10, {"an image in memory of another kind": 2})


@either_backend
@pytest.mark.parametrize("name", ["clip", "deit", "qwen2", "detr"])
def test_the_original_decodes_what_croplet_cannot(name, backend, monkeypatch):
    processor, fast = make(name, backend)
    last_scan = FILES[1].rindex(b"\xff\xda")
    files = [samples.png(), FILES[0], samples.jpeg(mode="CMYK"), FILES[1][:last_scan] + b"\xff\xd9"]
    files.append(samples.damaged(FILES[0]))
    assert_same(fast(files), processor(list(map(opened, files))))
    reasons = ["not a JPEG file", "CMYK or YCCK", "progressive with scans left out", "damaged"]
    assert counts(fast) == (1, dict.fromkeys(reasons, 1))

    with pytest.raises(OSError, match="truncated"):
        fast(samples.cut(FILES[0]))
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    assert_same(fast(samples.cut(FILES[0])), processor(opened(samples.cut(FILES[0]))))


@either_backend
@pytest.mark.parametrize(
    ("name", "options", "is_fused"),
    [
        ("clip", {"size": {"shortest_edge": 50}, "crop_size": {"height": 33, "width": 47}}, True),
        ("clip", {"do_center_crop": False, "image_mean": 0.25, "image_std": 2.0}, True),
        ("clip", {"size": {"shortest_edge": 101}}, False),
        ("clip", {"resample": 0}, False),
        ("clip", {"do_resize": False}, False),
        ("convnext", {"crop_pct": 0.9}, True),
        ("qwen2", {"size": {"shortest_edge": 784, "longest_edge": 5000}}, True),
        ("llava-next", {"do_pad": False}, True),
        ("internvl", {"min_patches": 3, "max_patches": 5}, True),
        ("detr", {"annotations": None}, True),
        ("detr", {"annotations": [{"image_id": 1, "annotations": []}] * 4}, False),
    ],
)
def test_options_of_a_call(name, options, is_fused, backend):
    processor, fast = make(name, backend)
    assert_same(fast(FILES, **options), processor(list(map(opened, FILES)), **options))
    assert counts(fast) == ((4, {}) if is_fused else (0, {"steps or options that are not fused": 4}))


@pytest.mark.parametrize(
    ("name", "file", "options"),
    [("clip", FILES[0], {"size": "large"}), ("clip", FILES[0], {"colour": 1}), ("qwen2", samples.jpeg(1, 300), {})],
    ids=["value", "name", "aspect"],
)
def test_errors_are_the_originals(name, file, options):
    processor, fast = make(name)
    with pytest.raises(Exception) as expected:  # noqa: PT011
        processor(opened(file), **options)
    with pytest.raises(expected.type) as actual:
        fast(file, **options)
    assert str(actual.value) == str(expected.value)


def test_a_subclass_runs_its_own_code():
    class Brighter(transformers.CLIPImageProcessor):
        def resize(self, image, **options):
            return super().resize(image, **options) | 128

    fast = croplet.transformers.accelerate(Brighter())
    assert_same(fast(FILES[0]), Brighter()(opened(FILES[0])))
    assert "Brighter is not known" in str(fast.report())


def test_a_release_that_works_otherwise_is_noticed(monkeypatch):
    crop = transformers.TorchvisionBackend.center_crop
    monkeypatch.setattr(transformers.TorchvisionBackend, "center_crop", lambda *args: crop(*args).flip(-1))
    processor, fast = make("clip")
    assert_same(fast(FILES[0]), processor(opened(FILES[0])))


@either_backend
def test_it_stands_in_for_the_original(backend, tmp_path):
    processor, fast = make("clip", backend)
    assert isinstance(fast, type(processor))
    fast(FILES[0])
    fast.image_mean = [0.1, 0.2, 0.3]
    processor.crop_size["height"] = 100
    assert (processor.image_mean, fast.crop_size["height"]) == ([0.1, 0.2, 0.3], 100)
    expected = processor(opened(FILES[0]))
    for same in (fast, pickle.loads(pickle.dumps(fast)), copy.deepcopy(fast), copy.copy(fast)):
        assert_same(same(FILES[0]), expected)
        assert not counts(same)[1]
    fast.save_pretrained(tmp_path)
    assert (tmp_path / "preprocessor_config.json").read_text() == processor.to_json_string()


def whole_processor(kind):
    import tokenizers

    words = ["<unk>", "<image>", "<|image_pad|>", "<|video_pad|>", "<img>", "</img>", "<video>"]
    model = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: i for i, word in enumerate(words)}, "<unk>"))
    names = {"start_image_token": "<img>", "end_image_token": "</img>", "context_image_token": "<image>"}
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=model, pad_token="<unk>", extra_special_tokens=names | {"video_token": "<video>"}
    )
    tokenizer.add_tokens(words, special_tokens=True)
    image_processor, _ = make(kind)
    if kind == "qwen2":
        return transformers.Qwen2VLProcessor(image_processor, tokenizer, transformers.Qwen2VLVideoProcessor())
    if kind == "internvl":
        return transformers.InternVLProcessor(image_processor, tokenizer, transformers.InternVLVideoProcessor(), 4)
    return transformers.LlavaNextProcessor(image_processor, tokenizer, patch_size=8)


@pytest.mark.parametrize("kind", ["qwen2", "llava-next", "internvl"])
def test_inside_a_processor_of_text_and_images(kind, tmp_path):
    processor = whole_processor(kind)
    fast = croplet.transformers.accelerate(processor)
    options = {"text": [processor.image_token] * len(FILES), "padding": True, "return_tensors": "pt"}
    assert_same(fast(images=FILES, **options), processor(images=list(map(opened, FILES)), **options))
    assert counts(fast.image_processor) == (4, {})
    assert fast.to_json_string() == processor.to_json_string()
    fast.save_pretrained(tmp_path)


def test_a_fetched_image_that_is_changed_keeps_the_change():
    processor, fast = make("clip")
    image = fast.fetch_images(FILES[0])
    assert image.tile
    image.paste((255, 0, 0), (50, 50, 99, 99))
    assert_same(fast(image), processor(image))


@pytest.mark.parametrize(
    ("checkpoint", "task", "output"),
    [
        ("microsoft/resnet-50", "AutoModelForImageClassification", "logits"),
        ("facebook/dinov2-small", "AutoModel", "last_hidden_state"),
        ("facebook/detr-resnet-50", "AutoModelForObjectDetection", "logits"),
    ],
)
def test_real_models_give_equal_logits(checkpoint, task, output):
    photo = (samples.ROOT / "data" / "sample.jpg").read_bytes()
    model = getattr(transformers, task).from_pretrained(checkpoint).eval()
    for backend in ("pil", "torchvision"):
        processor = transformers.AutoImageProcessor.from_pretrained(checkpoint, backend=backend)
        fast = croplet.transformers.accelerate(processor)
        inputs = fast(photo, return_tensors="pt"), processor(opened(photo), return_tensors="pt")
        assert_same(*inputs)
        assert counts(fast) == (1, {})
    with torch.inference_mode():
        assert torch.equal(*(model(**each)[output] for each in inputs))


def test_the_adapters_are_imported_on_first_use():
    code = """if True:
        import sys, croplet
        assert not {"torch", "transformers", "PIL"} & set(sys.modules)
        assert croplet.torch.accelerate and croplet.transformers.accelerate
    """
    samples.run_python(code)
