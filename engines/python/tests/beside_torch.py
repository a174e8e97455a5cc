"""Fails unless croplet's threads work beside PyTorch's, in a parent and in its forked DataLoader workers.

scripts/test-engines runs it for each order of imports, on each PyTorch, so it needs only NumPy beside the two.
"""

import importlib
import os
import sys
from pathlib import Path

order = sys.argv[1]
assert order in ("torch-first", "croplet-first", "croplet-in-workers")
os.environ["CROPLET_CPUS"] = "8"  # so that a small machine runs as many threads
if order == "croplet-first":
    importlib.import_module("croplet")
torch = importlib.import_module("torch")

FILES = [(Path(__file__).resolve().parents[3] / "data" / "sample.jpg").read_bytes()] * 8


def thread_ids():
    return set(os.listdir("/proc/self/task"))


def batch(index, threads):
    import croplet

    return torch.from_numpy(croplet.decode_crop_resize(FILES, [(index, 0, 200, 200)] * 8, (32, 32), threads=threads))


def use_torchs_threads():
    assert (torch.ones(1 << 22) + 1).sum() == 1 << 23


class Batches(torch.utils.data.Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        batch(index, threads=1)
        before = thread_ids()
        return batch(index, threads=3), len(thread_ids() - before)


torch.set_num_threads(4)
use_torchs_threads()
if order != "croplet-in-workers":
    batch(0, threads=3)

loader = torch.utils.data.DataLoader(Batches(), None, num_workers=2, multiprocessing_context="fork", timeout=120)
batches, threads_started = zip(*loader, strict=True)
assert min(threads_started[:2]) >= 1, "a worker's first call started no thread"
assert all(torch.equal(images, batch(index, threads=1)) for index, images in enumerate(batches))
assert torch.equal(batches[0], batch(0, threads=3))
use_torchs_threads()
print(f"PyTorch {torch.__version__}, {order}: passed")
