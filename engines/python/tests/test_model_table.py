"""Each row of the manual's table of models gives the tensor of that model's own preprocessing."""

import ast
import io

import numpy as np
import pytest
import samples
from PIL import Image

import croplet

transformers = pytest.importorskip("transformers")
PHOTO = (samples.ROOT / "data" / "sample.jpg").read_bytes()
IMAGENET = {"image_mean": (0.485, 0.456, 0.406), "image_std": (0.229, 0.224, 0.225)}


def table_rows(first_heading):
    page = (samples.ROOT / "docs" / "geometry.md").read_text()
    lines = page[page.index(f"| {first_heading} |") :].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def keywords(cell):
    call = ast.parse(f"f({cell.strip('`')})", mode="eval").body
    return {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}


def by_processor(name, **settings):
    return lambda image: getattr(transformers, name)(**settings)(image, return_tensors="np")["pixel_values"]


def by_torchvision(image):
    from torchvision.models import ResNet18_Weights

    return ResNet18_Weights.DEFAULT.transforms()(image)


def by_timm(image):
    import timm

    config = timm.data.resolve_data_config(pretrained_cfg=timm.get_pretrained_cfg("resnet18.a1_in1k").to_dict())
    return timm.data.create_transform(**config)(image)


def by_opencv(_):
    import cv2

    pixels = cv2.imdecode(np.frombuffer(PHOTO, np.uint8), cv2.IMREAD_COLOR_RGB)
    boxed = cv2.copyMakeBorder(cv2.resize(pixels, (640, 426)), 107, 107, 0, 0, cv2.BORDER_CONSTANT, value=[114] * 3)
    return boxed.transpose(2, 0, 1).astype(np.float32) / 255


ORIGINALS = {
    "torchvision's ResNet-18": by_torchvision,
    "timm's `resnet18.a1_in1k`": by_timm,
    "CLIP": by_processor("CLIPImageProcessor"),
    "DINOv2, ConvNeXt": by_processor("ConvNextImageProcessor", size={"shortest_edge": 224}, resample=3, **IMAGENET),
    "SigLIP": by_processor("SiglipImageProcessor"),
    "ViT": by_processor("ViTImageProcessor"),
    "DETR": by_processor("DetrImageProcessor"),
    "Qwen2-VL": by_processor("Qwen2VLImageProcessor"),
    "Qwen3-VL": by_processor(
        "Qwen2VLImageProcessor",
        patch_size=16,
        size={"shortest_edge": 65536, "longest_edge": 16777216},
        image_mean=[0.5] * 3,
        image_std=[0.5] * 3,
    ),
    "LLaVA-NeXT": by_processor(
        "LlavaNextImageProcessor", size={"shortest_edge": 336}, crop_size={"height": 336, "width": 336}
    ),
    "InternVL": by_processor(
        "GotOcr2ImageProcessor", size={"height": 448, "width": 448}, crop_to_patches=True, **IMAGENET
    ),
    "YOLO": by_opencv,
}


@pytest.mark.parametrize("row", table_rows("Model"), ids=lambda row: row[0])
def test_a_row_equals_the_models_own_preprocessing(row):
    model, library, size, geometry, method, normalisation = row
    shared = {name: keywords(cell) for name, cell in table_rows("Name")} | {"none": {}}
    attrs = keywords(geometry) | shared[library] | shared[normalisation]
    size = None if size == "none" else int(size)
    (ours,) = croplet.decode_and_fit([PHOTO], size, method=method, layout="NCHW", scale=1 / 255, **attrs)
    theirs = np.asarray(ORIGINALS[model](Image.open(io.BytesIO(PHOTO))))
    np.testing.assert_array_equal(ours.squeeze(), theirs.squeeze(), strict=True)
