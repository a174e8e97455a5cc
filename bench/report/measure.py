"""Runs croplet-bench for each row of the table, writes one JSON file and prints the table in Markdown."""

import argparse
import fnmatch
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import derived_sets
from rows import ROWS, Row

CORPUS = Path(__file__).resolve().parents[3] / "shared" / "corpus"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    names = ", ".join(row.name for row in ROWS)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"names or patterns; all by default: {names}")
    parser.add_argument("--imagenet", type=Path, default=CORPUS / "imagenet", help="a folder of ImageNet photos")
    parser.add_argument("--photos", type=Path, default=CORPUS / "photos", help="a folder of camera photos")
    parser.add_argument("--others", type=Path, default=CORPUS / "variants", help="more files for the row `worst`")
    parser.add_argument("--isas", default="", help="instruction sets, such as avx512,avx2; the best one by default")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--json", type=Path, help="where the results go; build-bench/results.json by default")
    parser.add_argument("--work", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    for pattern in arguments.rows:
        if not fnmatch.filter([row.name for row in ROWS], pattern):
            parser.error(f"no row is named {pattern}")
    return arguments


def folders_of(row: Row, arguments: argparse.Namespace) -> list[Path]:
    if row.files == "all":
        return [folder for folder in (arguments.imagenet, arguments.photos, arguments.others) if folder.is_dir()]
    option = "photos" if row.files == "photos" else "imagenet"
    folder: Path = getattr(arguments, option)
    if not folder.is_dir():
        sys.exit(f"the row {row.name} needs a folder of JPEG files: give --{option}")
    return [folder if row.files == option else derived_sets.make(row.files, folder, arguments.work / "sets")]


def measure(row: Row, isa: str, arguments: argparse.Namespace) -> dict[str, Any]:
    """The report of one run, merged with its lowest-ranking line. Only --per-file gives more than one."""
    output = arguments.work / f"{row.name}.json"
    command = [arguments.work / row.build / "croplet-bench", "jpeg", "--workload", row.workload, *row.options.split()]
    command += ["--rounds", str(arguments.rounds), "--json", output, *folders_of(row, arguments)]
    environment = os.environ | ({"CROPLET_ISA": isa} if isa else {})
    if subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=False).returncode:
        sys.exit(f"the row {row.name} failed")
    report: dict[str, Any] = json.loads(output.read_text())
    worst: dict[str, Any] = min(report.pop("rows"), key=lambda line: line["ratio"])
    if isa and report["isa"] != isa:
        sys.exit(f"this CPU cannot run {isa}")
    floors = {"avx512": row.avx512_floor or row.floor, "portable": 0}
    return report | worst | {"name": row.name, "title": row.title, "floor": floors.get(report["isa"], row.floor)}


def table_line(results: list[dict[str, Any]]) -> str:
    """One row's results, with the rate of the first instruction set and the speed of each."""
    first = results[0]
    cells = [first["title"], f"{first['per_second']:,.0f}", first["baseline"]]
    cells += [f"{result['ratio']:.2f}x" for result in results]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    arguments = parse_arguments()
    isas = arguments.isas.split(",")
    results = []
    print(f"| Case | Crops a second | Against | {' | '.join(isa or 'Speed' for isa in isas)} |")
    print(f"|---|--:|---|{'--:|' * len(isas)}")
    for row in ROWS:
        if arguments.rows and not any(fnmatch.fnmatch(row.name, pattern) for pattern in arguments.rows):
            continue
        results += [measure(row, isa, arguments) for isa in isas]
        print(table_line(results[-len(isas) :]), flush=True)
    path = arguments.json or arguments.work / "results.json"
    path.write_text(json.dumps({"rows": results}, indent=2) + "\n")

    print("\n{cpu}, {isa}, {compiler}; medians of {rounds} rounds.".format(**results[0]))
    for result in results:
        if "file" in result:
            print("The worst file of the row {name} on {isa} is {file}, with `{workload}`.".format(**result))
    short = ["{name} on {isa}".format(**result) for result in results if result["ratio"] < result["floor"]]
    print(f"Short of the floor: {', '.join(short) or 'none'}. Results are in {path}.", file=sys.stderr)


if __name__ == "__main__":
    main()
