"""Classifies a folder of images with Ray Data and a timm model, and writes each file's path and logits as Parquet.

    python examples/ray_data.py FOLDER OUTPUT [--address auto]

Without an address it starts Ray on this machine. On a cluster, every node needs croplet and both folders.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import timm
import torch

import croplet.torch


class Classifier:
    def __init__(self, model: Any) -> None:
        self.model = model

    def __call__(self, batch: dict[str, Any]) -> dict[str, Any]:
        with torch.inference_mode():
            return {"path": batch["path"], "logits": self.model(torch.tensor(batch["image"])).numpy()}


def classify(folder: str, output: str, model: Any) -> None:
    import ray

    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    fast = croplet.torch.accelerate(transform)

    # Ray reads only the bytes, so no whole decoded image is ever made or sent between its workers.
    files = ray.data.read_binary_files(folder, include_paths=True)
    images = files.map(lambda row: {"path": row["path"], "image": fast(row["bytes"]).numpy()})
    actors = ray.data.ActorPoolStrategy(min_size=1, max_size=max(1, int(ray.cluster_resources()["CPU"]) // 2))
    images.map_batches(Classifier, fn_constructor_args=[model], batch_size=32, compute=actors).write_parquet(output)


@contextmanager
def connection(address: str | None) -> Iterator[None]:
    """Joins a cluster, or else starts Ray on the loopback address, where it sends nothing to the network."""
    with tempfile.TemporaryDirectory() as home:
        local: dict[str, Any] = {}
        if address is None:
            # Even with usage statistics off, Ray asks the cloud providers' metadata services where it runs, unless it
            # finds this file in the home folder.
            Path(home, "ray_bootstrap_config.yaml").write_text("{}")
            # The last setting keeps Ray on loopback, on Linux too. Ray reads it when it is imported.
            os.environ.update(HOME=home, RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
            cpus = max(2, len(os.sched_getaffinity(0)))  # The classifier holds one, and reading needs another.
            local = {"num_cpus": cpus, "include_dashboard": False, "_temp_dir": home}
        import ray

        with ray.init(address or "local", **local):
            yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("output")
    parser.add_argument("--model", default="timm/resnet18.a1_in1k", help="a timm model on Hugging Face")
    parser.add_argument("--address", help="of a Ray cluster that is running")
    arguments = parser.parse_args()
    model = timm.create_model(f"hf_hub:{arguments.model}", pretrained=True).eval()
    with connection(arguments.address):
        classify(arguments.folder, arguments.output, model)


if __name__ == "__main__":
    main()
