"""An example: puts croplet in front of an ImageNet classifier, so that one graph takes JPEG bytes to an answer.

The classifier is any ONNX model whose one input is float32 [batch, 3, 224, 224], normalised as in torchvision. It gets
the very tensor that torchvision's Resize(256) and CenterCrop(224) make of a PIL image.
"""

import argparse
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper

import croplet


def with_jpeg_input(classifier: onnx.ModelProto) -> onnx.ModelProto:
    """Returns a copy whose input `jpeg` is one file's bytes."""
    model = onnx.ModelProto()
    model.CopyFrom(classifier)
    graph = model.graph
    weights = {tensor.name for tensor in graph.initializer}
    (images,) = (value for value in graph.input if value.name not in weights)
    preprocess = croplet.onnxruntime.make_node(
        "DecodeCropResize",
        inputs=["jpeg"],
        outputs=[images.name],
        size=[224, 224],
        shorter_side=256,
        match="pillow",
        layout="NCHW",
        scale=1 / 255,
        mean=[0.485, 0.456, 0.406],
        stddev=[0.229, 0.224, 0.225],
    )
    graph.node.insert(0, preprocess)
    graph.value_info.append(images)  # keeps the shape known, which the runtime's optimisations need
    graph.input.remove(images)
    graph.input.append(helper.make_tensor_value_info("jpeg", TensorProto.UINT8, ["bytes"]))
    model.opset_import.append(helper.make_opsetid(croplet.onnxruntime.DOMAIN, croplet.onnxruntime.OPSET))
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("classifier", type=Path, help="an .onnx file")
    parser.add_argument("photos", type=Path, nargs="+", help="JPEG files")
    arguments = parser.parse_args()

    options = onnxruntime.SessionOptions()
    options.register_custom_ops_library(croplet.onnxruntime.library_path())
    model = with_jpeg_input(onnx.load(arguments.classifier))
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    for path in arguments.photos:
        scores = session.run(None, {"jpeg": np.fromfile(path, np.uint8)})[0]
        print(f"{path}: class {scores.argmax()}")


if __name__ == "__main__":
    main()
