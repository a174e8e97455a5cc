"""What the benchmarks in this folder share: options, timing beside a peer, and a report for people and programs."""

import argparse
import json
import platform
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

import croplet

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"
PASS_SECONDS = 0.01

# One pass over a workload. It returns the seconds it took if it timed itself, and anything else otherwise.
Pass = Callable[[], object]


@dataclass(frozen=True)
class Result:
    """Times are medians over the rounds, for one item, and `ratio` is the median of each round's."""

    case: str
    peer: str
    croplet_microseconds: float
    peer_microseconds: float
    ratio: float
    floor: float | None


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--json", type=Path, help="also write the results here")
    return parser


def read_jpegs(folder: Path) -> list[bytes]:
    paths = sorted(path for path in folder.glob("*") if path.suffix.lower() in (".jpg", ".jpeg"))
    if not paths:
        sys.exit(f"{folder} has no JPEG files")
    return [path.read_bytes() for path in paths]


def seconds(run: Pass) -> float:
    """The CPU time of all this process's threads, which other programs on the machine disturb least."""
    start = time.process_time()
    reported = run()
    return reported if isinstance(reported, float) else time.process_time() - start


def compare(
    case: str, peer: str, ours: Pass, theirs: Pass, *, items: int, rounds: int, floor: float | None = None
) -> Result:
    """Times the two in alternating rounds, after one that warms them up. Each pass handles `items` items."""
    times = [(seconds(ours), seconds(theirs)) for _ in range(rounds + 1)][1:]
    our_time, their_time = (statistics.median(column) / items * 1e6 for column in zip(*times, strict=True))
    return Result(case, peer, our_time, their_time, statistics.median(b / a for a, b in times), floor)


def race(case: str, peer: str, ours: Pass, theirs: Pass, rounds: int, floor: float | None) -> Result:
    """Times single calls, repeating quick ones so that the clock can see them."""
    ours(), theirs()
    calls = 1 + int(PASS_SECONDS / max(seconds(ours), seconds(theirs) / 10, 1e-5))

    def repeat(call: Pass) -> None:
        for _ in range(calls):
            call()

    return compare(case, peer, partial(repeat, ours), partial(repeat, theirs), items=calls, rounds=rounds, floor=floor)


def named(label: str, distribution: str) -> str:
    """A peer's name with its installed version."""
    return f"{label} {version(distribution)}"


def cpu_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())


def report(results: list[Result], arguments: argparse.Namespace, **extra: object) -> None:
    """Prints a Markdown table, and writes the JSON file if one was asked for, with `extra` at its top level."""
    print("| Case | Against | croplet, µs | Peer, µs | Speed | Goal |\n|---|---|--:|--:|--:|--:|")
    for row in results:
        times = f"{row.croplet_microseconds:,.1f} | {row.peer_microseconds:,.1f}"
        print(f"| {row.case} | {row.peer} | {times} | {row.ratio:.2f}x | {f'{row.floor:g}x' if row.floor else ''} |")
    machine = {"cpu": cpu_name(), "isa": croplet.isa(), "python": platform.python_version(), "rounds": arguments.rounds}
    print("\n{cpu}, {isa}, Python {python}, one thread; medians of {rounds} rounds.".format(**machine))
    if arguments.json:
        arguments.json.write_text(json.dumps(machine | extra | {"rows": list(map(asdict, results))}, indent=2) + "\n")
