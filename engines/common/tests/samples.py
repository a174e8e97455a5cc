"""Inputs and references for the tests of every adapter."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[3]
FIXTURES = ROOT / "data" / "fixtures"
FAULTS = ROOT / "data" / "faults"
CORPUS = ROOT.parent / "shared" / "corpus"

# Pillow decodes with the accurate IDCT.
AS_PILLOW = {"dct_method": "INTEGER_ACCURATE"}


def picture(height, width, seed=0):
    """Colour waves with a little noise, which like a photo has no sharp black and white."""
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width]
    waves = [np.sin(y / random.uniform(3, 20) + x / random.uniform(3, 20)) for _ in range(3)]
    return (128 + 80 * np.stack(waves, -1) + random.uniform(-15, 15, (height, width, 3))).astype(np.uint8)


def jpeg(height=120, width=160, seed=0, mode="RGB", orientation=None, **options):
    file = io.BytesIO()
    if orientation:
        options["exif"] = Image.Exif()
        options["exif"][0x0112] = orientation
    Image.fromarray(picture(height, width, seed)).convert(mode).save(file, "JPEG", **{"quality": 90} | options)
    return file.getvalue()


def png():
    file = io.BytesIO()
    Image.fromarray(picture(8, 8)).save(file, "PNG")
    return file.getvalue()


def cut(contents):
    return contents[: len(contents) // 2]


def damaged(contents):
    """With an end marker in the middle of the scan."""
    middle = len(contents) // 2
    return contents[:middle] + b"\0\xff\xd9" + contents[middle:]


def pillow_decode(contents):
    return np.atleast_3d(Image.open(io.BytesIO(contents)))


def window_of(image, window):
    y, x, height, width = window
    return image[y : y + height, x : x + width]


def glimpse_cases():
    """TensorFlow's own results, with `input`, `offsets` and `expected` as arrays."""
    cases = list(map(json.loads, (ROOT / "data" / "glimpse-cases.jsonl").read_text().splitlines()))
    for case in cases:
        shape = case["input_shape"]
        case["input"] = np.arange(1, np.prod(shape) + 1, dtype=np.float32).reshape(shape)
        case["offsets"] = np.array([list(map(float, pair)) for pair in case["offsets"]], np.float32).reshape(-1, 2)
        if "expected" in case:
            case["expected"] = np.array(case["expected"], np.float32).reshape(case["output_shape"])
    return cases


def run_python(code, *arguments, **environment):
    """Runs code in a new interpreter that can import this module, and returns what it prints."""
    path = os.pathsep.join([str(Path(__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])])
    command = [sys.executable, "-c", code, *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONPATH": path} | environment, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stdout


def other_values(table):
    """For each row of one of the library's tables, its name and a value of its type that is not the default."""
    from croplet import _native

    for name, kind, default, choices, _ in _native.attr_tables()[table]:
        choice = choices[int(default) - 1] if choices else None
        number = {"flag": not default, "int": int(default) + 1, "float": default / 2 or 0.5, "float3": [0.5, 2.0, 4.0]}
        yield name, number.get(kind, choice)


def outcome(call, refusals, *arguments, **attributes):
    """What a call returns, or None if it refuses."""
    try:
        return np.asarray(call(*arguments, **attributes))
    except refusals:
        return None
