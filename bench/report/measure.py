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


def measure(row: Row, arguments: argparse.Namespace) -> dict[str, Any]:
    """The report of one run, merged with its lowest-ranking line. Only --per-file gives more than one."""
    output = arguments.work / f"{row.name}.json"
    command = [arguments.work / row.build / "croplet-bench", "jpeg", "--workload", row.workload, *row.options.split()]
    command += ["--rounds", str(arguments.rounds), "--json", output, *folders_of(row, arguments)]
    environment = os.environ | ({"CROPLET_ISA": row.isa} if row.isa else {})
    if subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=False).returncode:
        sys.exit(f"the row {row.name} failed")
    report: dict[str, Any] = json.loads(output.read_text())
    worst: dict[str, Any] = min(report.pop("rows"), key=lambda line: line["ratio"])
    return report | worst | {"name": row.name, "title": row.title, "floor": row.floor}


def table_line(result: dict[str, Any]) -> str:
    cells = [
        result["title"],
        f"{result['per_second']:,.0f}",
        result["baseline"],
        f"{result['ratio']:.2f}x",
        f"{result['floor']:.2g}x" if result["floor"] else "",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    arguments = parse_arguments()
    results = []
    print("| Case | Crops a second | Against | Speed | Goal |\n|---|--:|---|--:|--:|")
    for row in ROWS:
        if arguments.rows and not any(fnmatch.fnmatch(row.name, pattern) for pattern in arguments.rows):
            continue
        results.append(measure(row, arguments))
        print(table_line(results[-1]), flush=True)
    path = arguments.json or arguments.work / "results.json"
    path.write_text(json.dumps({"rows": results}, indent=2) + "\n")

    print("\n{cpu}, {isa}, {compiler}; medians of {rounds} rounds.".format(**results[0]))
    for result in results:
        if "file" in result:
            print("The worst file is {file}, with `{workload}`.".format(**result))
    short = [result["name"] for result in results if result["ratio"] < result["floor"]]
    print(f"Short of the goal: {', '.join(short) or 'none'}. Results are in {path}.", file=sys.stderr)


if __name__ == "__main__":
    main()
