"""croplet.torch in data loaders, on Ray Data, and in front of a real model."""

import io
import re
import subprocess
import sys
import tarfile

import pytest
import samples
from PIL import Image

torch = pytest.importorskip("torch")
torchvision = pytest.importorskip("torchvision")
timm = pytest.importorskip("timm")

from torch.utils.data import DataLoader  # noqa: E402
from torchvision.datasets import ImageFolder  # noqa: E402

from croplet.torch import accelerate  # noqa: E402

FILES = [samples.jpeg(100 + 30 * seed, 260 - 20 * seed, seed) for seed in range(5)]
FILES += [(samples.ROOT / "data" / "sample.jpg").read_bytes(), samples.png(), samples.jpeg(mode="CMYK")]
FALLBACKS = {"not a JPEG file": 1, "CMYK or YCCK": 1}

TRAINING = timm.data.create_transform(48, is_training=True, interpolation="random", re_prob=0.5)


@pytest.fixture
def folder(tmp_path):
    for index, contents in enumerate(FILES):
        path = tmp_path / "images" / f"class{index // 4}" / f"{index}.JPEG"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
    return tmp_path / "images"


@pytest.fixture(scope="module")
def model():
    return timm.create_model("hf_hub:timm/resnet18.a1_in1k", pretrained=True).eval()


def two_epochs(dataset, **options):
    timm.utils.random_seed(5)
    loader = DataLoader(dataset, batch_size=2, **options)
    return [batch for _ in range(2) for batch in loader]


def assert_equal(actual, expected):
    assert len(actual) == len(expected) > 0
    torch.testing.assert_close(actual, expected, rtol=0, atol=0)


@pytest.mark.parametrize(
    ("workers", "start", "persistent"), [(0, None, False), (2, "fork", False), (2, "fork", True), (1, "spawn", True)]
)
def test_image_folder_repeats_a_run_and_the_report_counts_every_worker(folder, workers, start, persistent):
    options = {"shuffle": True, "num_workers": workers, "persistent_workers": persistent}
    fast = accelerate(TRAINING)
    actual = two_epochs(ImageFolder(folder, fast, loader=str), multiprocessing_context=start, **options)
    assert_equal(actual, two_epochs(ImageFolder(folder, TRAINING), **options))
    report = fast.report()
    assert (report.accelerated, report.fallbacks) == (12, dict.fromkeys(FALLBACKS, 2))


def test_timms_data_set(folder):
    fast = timm.data.ImageDataset(str(folder), load_bytes=True, transform=accelerate(TRAINING))
    assert_equal(two_epochs(fast), two_epochs(timm.data.ImageDataset(str(folder), transform=TRAINING)))


def test_webdataset(tmp_path):
    webdataset = pytest.importorskip("webdataset")
    shard = tmp_path / "shard.tar"
    with tarfile.open(shard, "w") as archive:
        for index, contents in enumerate(FILES):
            member = tarfile.TarInfo(f"{index}.jpg")
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    fast = accelerate(TRAINING)
    ours = webdataset.WebDataset(str(shard), shardshuffle=False).to_tuple("jpg").map_tuple(fast)
    theirs = webdataset.WebDataset(str(shard), shardshuffle=False).decode("pil").to_tuple("jpg").map_tuple(TRAINING)
    assert_equal(two_epochs(ours, num_workers=1), two_epochs(theirs, num_workers=1))
    assert fast.report().accelerated == 12


def evaluation_of(model):
    return timm.data.create_transform(**timm.data.resolve_model_data_config(model))


def logits_of(model, images):
    with torch.inference_mode():
        return model(torch.stack(list(images)))


def reference_logits(model):
    return logits_of(model, (evaluation_of(model)(Image.open(io.BytesIO(file)).convert("RGB")) for file in FILES))


def test_a_real_models_logits_are_equal(model):
    fast = accelerate(evaluation_of(model))
    assert_equal(logits_of(model, map(fast, FILES)), reference_logits(model))
    assert (fast.report().unfused, fast.report().fallbacks) == ((), FALLBACKS)


def test_the_ray_data_example(model, folder, tmp_path):
    pytest.importorskip("ray")
    parquet = pytest.importorskip("pyarrow.parquet")
    command = [sys.executable, samples.ROOT / "examples" / "ray_data.py", folder, tmp_path / "logits"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-4000:]
    rows = sorted(parquet.read_table(tmp_path / "logits").to_pylist(), key=lambda row: row["path"])
    # The model's last bits depend on its batches and threads.
    torch.testing.assert_close(
        torch.tensor([row["logits"] for row in rows]), reference_logits(model), rtol=0, atol=1e-4
    )


def test_the_manual_runs_without_timm_and_croplet_alone_imports_no_torch(tmp_path, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", (samples.ROOT / "docs" / "pytorch.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "photo.jpg").write_bytes(FILES[0])
    start = """
import sys, croplet
assert not {"torch", "PIL"} & set(sys.modules)
sys.modules["timm"] = None
"""
    assert "Not fused: none" in samples.run_python(start + "\n".join(examples))
