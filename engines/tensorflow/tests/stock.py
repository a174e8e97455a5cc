"""The inputs that the plug-in is compared on. As a script, records what TensorFlow makes of them without it."""

import itertools
import pickle
import sys
from pathlib import Path

import numpy as np
import samples
import tensorflow as tf


def intact_cases():
    """(contents, attrs)"""
    files = [
        samples.jpeg(75, 101, **options)
        for options in ({}, {"subsampling": 1}, {"progressive": True}, {"mode": "L"}, {"mode": "CMYK"})
    ]
    for file, channels, ratio, fancy, dct in itertools.product(
        files, (0, 3), (1, 2, 8), (True, False), ("", "INTEGER_ACCURATE")
    ):
        yield file, {"channels": channels, "ratio": ratio, "fancy_upscaling": fancy, "dct_method": dct}
    yield files[0], {"channels": 1}


def many_scans(count):
    """A progressive file that repeats its first scan."""
    file = samples.jpeg(16, 16, progressive=True)
    start = file.index(b"\xff\xda")
    end = file.index(b"\xff\xc4", start)
    return file[:start] + file[start:end] * count + file[end:]


def doubtful_cases():
    """(contents, window, attrs), some of which TensorFlow accepts."""
    random = np.random.default_rng(5)
    kinds = [{}, {"subsampling": 0}, {"progressive": True}, {"restart_marker_blocks": 2}]
    fractions = [{"acceptable_fraction": fraction} for fraction in (0.0, 0.5, -1.0, 2.0, float("nan"))]
    for file in (samples.jpeg(64, 48, **options) for options in kinds):
        scan = file.index(b"\xff\xda") + 14
        # The stock kernel can crash on a file that is cut above the window, so these start at the top.
        for window in ([0, 0, 64, 48], [0, 5, 20, 30]):
            for end in [*random.integers(scan, len(file), 12), len(file) - 2, len(file) - 1]:
                for attrs in ({}, *fractions):
                    yield file[:end], window, attrs
            for position in random.integers(scan, len(file) - 4, 25):
                for patch in (random.bytes(2), b"\xff\xd9", b"\xff\xd3", b"\xff\xd8", b"\xff\x55"):
                    yield file[:position] + patch + file[position + 2 :], window, {}
    yield many_scans(400), [0, 0, 16, 16], {}
    for path in sorted(samples.CORPUS.glob("variants/*.jpg")):
        yield path.read_bytes(), [0, 0, 1, 1], {}


def claiming(file, height, width):
    size = file.index(b"\xff\xc0") + 5
    return file[:size] + height.to_bytes(2, "big") + width.to_bytes(2, "big") + file[size + 4 :]


def known_cases():
    """By name: (contents, window, attrs), and whether TensorFlow and the plug-in accept it, as the manual says."""
    file, progressive = samples.jpeg(64, 48), samples.jpeg(64, 48, progressive=True)
    whole, top = [0, 0, 64, 48], [0, 0, 32, 48]
    zero_tail = file[: file.index(b"\xff\xda") + 50] + bytes(20000)
    return {
        "bad DAC segment": (((samples.FAULTS / "bad-dac.jpg").read_bytes(), [0, 0, 8, 8], {}), False, False),
        "zero tail, last row": ((zero_tail, whole, {}), False, False),
        "PNG": ((samples.png(), [0, 0, 8, 8], {}), False, False),
        "zero tail, above the last row": ((zero_tail, top, {}), True, False),
        "too many blocks": ((claiming(file, 9000, 9000), top, {}), True, False),
        "no end marker": ((file[:-2], whole, {}), False, True),
        "cut in the last scan": ((progressive[:-10], [0, 0, 8, 8], {}), False, True),
        "unknown marker": ((file[:-200] + b"\xff\x55" + file[-198:], whole, {}), False, True),
        "stray bytes": ((file[:2] + b"ab" + file[2:], whole, {}), False, True),
        "grey from CMYK": ((samples.jpeg(64, 48, mode="CMYK"), whole, {"channels": 1}), False, True),
    }


def accepts(contents, window, attrs):
    try:
        tf.io.decode_and_crop_jpeg(contents, window, **attrs)
    except tf.errors.InvalidArgumentError:
        return False
    return True


class Preprocess(tf.Module):
    @tf.function(input_signature=[tf.TensorSpec([], tf.string), tf.TensorSpec([4], tf.int32)])
    def __call__(self, contents, window):
        images = tf.cast(tf.io.decode_and_crop_jpeg(contents, window, channels=3), tf.float32)[None]
        images = tf.image.extract_glimpse(images, [40, 40], [[0.5, 0.5]], noise="zero")
        return tf.compat.v1.image.extract_glimpse(images, [10, 10], [[-0.25, 0.0]])


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    tf.saved_model.save(Preprocess(), str(folder / "model"))
    results = {
        "preprocessed": Preprocess()(samples.jpeg(subsampling=0), [10, 21, 64, 99]).numpy(),
        "decoded": [tf.io.decode_jpeg(contents, **attrs).numpy() for contents, attrs in intact_cases()],
        "accepted": [accepts(*case) for case in doubtful_cases()],
        "known": {name: accepts(*case) for name, (case, _, _) in known_cases().items()},
    }
    (folder / "results").write_bytes(pickle.dumps(results))
