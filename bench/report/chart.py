"""Draws the rows of scripts/bench's JSON that compare croplet with libjpeg-turbo, as bars."""

import argparse
import json
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

# Longer bars are cut here and carry their figure, so that the usual ones stay readable.
LONGEST_BAR = 12


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench chart", description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("chart", type=Path, help="an .svg or .png file")
    arguments = parser.parse_args()
    rows = json.loads(arguments.results.read_text())["rows"]
    rows = [row for row in rows if row["baseline"] == rows[0]["libjpeg"] and row["isa"] == rows[0]["isa"]]
    if not rows:
        parser.error("no row is measured against libjpeg-turbo")

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "croplet", "text.parse_math": False})
    figure = Figure(figsize=(9, 1.2 + 0.27 * len(rows)), layout="constrained")
    axes = figure.subplots()
    titles = [row["title"].replace("`", "") for row in rows]
    bars = axes.barh(titles, [min(row["ratio"], LONGEST_BAR) for row in rows], color="#2f6fb0", height=0.7)
    for bar, row in zip(bars, rows, strict=True):
        if row["ratio"] > LONGEST_BAR:
            axes.text(LONGEST_BAR - 0.4, bar.get_center()[1], "//", color="white", weight="bold", va="center")
    axes.bar_label(bars, [f"{row['ratio']:.1f}x" for row in rows], padding=4)
    axes.axvline(1, color="#444444", linestyle="--", linewidth=1)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("Speed relative to {libjpeg} (dashed), one thread\n{cpu}, {isa}, {compiler}".format(**rows[0]))
    figure.savefig(arguments.chart, metadata={"Date": None})


if __name__ == "__main__":
    main()
