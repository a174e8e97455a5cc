"""Threads, forks, memory, and other libraries in the same process."""

import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import samples
from numpy.testing import assert_array_equal
from samples import run_python

import croplet


def test_threads_with_different_attrs_and_limits_do_not_disturb_each_other():
    file = samples.jpeg()
    ratios = [1, 2, 4, 8]
    expected = [croplet.decode_and_crop_jpeg(file, ratio=ratio) for ratio in ratios]

    def work(index):
        limits = croplet.Limits(max_pixels=9) if index % 3 == 0 else None
        crop = croplet.try_decode_and_crop_jpeg(file, ratio=ratios[index % 4], limits=limits, threads=1 + index % 2)
        if limits:
            assert isinstance(crop.error, croplet.OverLimitError)
        else:
            assert_array_equal(crop.image, expected[index % 4])

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(600)))


def test_another_thread_runs_during_a_call():
    files = [samples.jpeg(480, 640)] * 300
    in_call, seen = False, []
    start = threading.Event()
    watcher = threading.Thread(target=lambda: (start.wait(), seen.append(in_call)))
    watcher.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that the watcher gets the GIL only if the call gives it up
    try:
        start.set()
        in_call = True
        croplet.decode_and_crop_jpeg_batch(files, [(400, 0, 8, 8)] * len(files))
        in_call = False
    finally:
        sys.setswitchinterval(interval)
    watcher.join()
    assert seen == [True]


MIXED_CALLS = """
import gc, resource, sys, threading
import numpy as np, croplet, samples

file, images = samples.jpeg(32, 32), np.ones((1, 4, 4, 1), np.float32)
function = croplet.Function((samples.FIXTURES / "fn_a.pb").read_bytes())

def calls():
    for contents in (file, bytearray(file), samples.cut(file), b"GIF89a", "path"):
        for call in (
            lambda: croplet.decode_and_crop_jpeg(contents, np.array([1, 1, 30, 30])),
            lambda: croplet.decode_and_crop_jpeg_batch([file, contents], [(0, 0, 99, 1), None]),
            lambda: croplet.decode_crop_resize([contents], None, (4, 4), mean=[1, 2, 3]),
            lambda: croplet.extract_glimpse_from_jpeg(croplet.OpenedJpeg(contents), (4, 4), [[0, 0]]),
            lambda: croplet.read_jpeg_info(contents),
            lambda: function(contents, [1, 1, 30, 30]),
            lambda: croplet.lrn(croplet.extract_glimpse(images, (2, 2), [[0, 0]])),
            lambda: croplet.tile(images, tiles=len(contents) % 2),
        ):
            try:
                call()
            except (croplet.Error, TypeError):
                pass

def usage(rounds):
    for _ in range(rounds):
        thread = threading.Thread(target=calls)
        thread.start()
        thread.join()
    gc.collect()
    return sys.getallocatedblocks(), sys.getrefcount(file), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

print(*np.subtract(*[usage(200), usage(2000)][::-1]))
"""


def test_good_and_bad_calls_on_short_lived_threads_leak_nothing():
    objects, references, kilobytes = map(int, run_python(MIXED_CALLS).split())
    assert objects < 500
    assert references == 0
    assert kilobytes < 4000


HELPERS_BETWEEN_BATCHES = """
import os, resource, numpy as np, croplet, samples

files, out = [samples.jpeg(480, 640)] * 8, np.zeros((8, 64, 64, 3), np.float32)

def page_faults(rounds):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for index in range(rounds):
        info = croplet.read_jpeg_info(files[0])
        window = croplet.random_window(info.height, info.width, 1, index % 2)
        croplet.decode_crop_resize(files, [window] * 8, (64, 64), threads=2, out=out)
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

page_faults(20)
threads = os.listdir("/proc/self/task")
print(page_faults(200), threads == os.listdir("/proc/self/task"))
"""


def test_helper_calls_between_batches_leave_the_workers_their_memory_and_threads():
    # With a fixed threshold glibc unmaps each buffer that is freed, so one that is allocated again faults again.
    faults, same_threads = run_python(HELPERS_BETWEEN_BATCHES, MALLOC_MMAP_THRESHOLD_="16384", CROPLET_CPUS="2").split()
    assert int(faults) < 1000
    assert same_threads == "True"


BESIDE_OTHERS = """
import importlib, sys

for name in sys.argv[1:]:
    importlib.import_module(name)

import ctypes, cv2, numpy as np, tensorflow as tf, torch, torchvision, croplet, samples

croplet.tensorflow.install()
ctypes.CDLL(croplet.onnxruntime.library_path())
file = samples.jpeg(progressive=True)  # which croplet hands to libjpeg
images = [
    tf.io.decode_and_crop_jpeg(file, [0, 0, 120, 160], **samples.AS_PILLOW),
    tf.io.decode_jpeg(file, **samples.AS_PILLOW),
    torchvision.io.decode_jpeg(torch.frombuffer(bytearray(file), dtype=torch.uint8)).permute(1, 2, 0),
    cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_COLOR)[..., ::-1],
    samples.pillow_decode(file),
]
print(all(np.array_equal(image, croplet.decode_and_crop_jpeg(file, **samples.AS_PILLOW)) for image in images))
"""

OTHERS = ["torchvision", "tensorflow", "onnxruntime", "cv2", "PIL.Image"]
BINDING = re.compile(r"binding file (\S+) .* to (\S+) .* symbol `jpeg_\w+'")


@pytest.mark.parametrize("order", [["croplet", *OTHERS], [*OTHERS, "croplet"]], ids=["first", "last"])
def test_beside_the_other_decoders_each_keeps_its_own_libjpeg(order, tmp_path):
    for name in order:
        pytest.importorskip(name)
    log = tmp_path / "bindings"
    assert run_python(BESIDE_OTHERS, *order, LD_DEBUG="bindings", LD_DEBUG_OUTPUT=str(log)) == "True\n"

    package = Path(croplet.__file__).parent
    lines = (line for path in tmp_path.iterdir() for line in path.open() if "`jpeg_" in line)
    bindings = {tuple(Path(path).resolve() for path in BINDING.search(line).groups()) for line in lines}
    ours = {(user, library) for user, library in bindings if user.parent == package.resolve()}
    assert {user.name for user, _ in ours} == {path.name for path in package.glob("*.so")}
    (library,) = {library for _, library in ours}
    # A repaired wheel brings its own copy. Any other build uses the system's, and never another package's.
    bundled = package.with_name("croplet.libs").resolve()
    assert library.parent == bundled if bundled.is_dir() else "site-packages" not in library.parts
    assert {user for user, target in bindings - ours if target == library} <= {library}


def test_importing_croplet_imports_no_engine():
    code = (
        "import sys, croplet; print([name for name in ('tensorflow', 'onnxruntime', 'torch') if name in sys.modules])"
    )
    assert run_python(code) == "[]\n"


def test_the_environment_caps_the_instruction_set():
    assert run_python("import croplet; print(croplet.isa())", CROPLET_ISA="portable") == "portable\n"
