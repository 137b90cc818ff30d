"""The manual way to a log's figures, as bench_speed's baseline: plain_log_parser.py delegate|qread|tidl LOG.

It reads line by line, keeps only sums, and prints JSON. It checks nothing, and takes the log to be clean and whole.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable


def ethos_figures(lines: Iterable[str]) -> dict[str, float]:
    """Mean counts and cycles, and the mean cycles spent at each position of a QREAD trace."""
    counts = [0, 0, 0, 0]
    total = samples = cycles = since = 0
    position = ""
    spent: defaultdict[str, int] = defaultdict(int)
    for line in lines:
        if line.startswith("index:"):
            _, qread, _, clock = line.split(",")
            now = int(clock[12:])
            if position:
                spent[position] += now - since
            position = qread if now else ""
            since = now
        elif line.startswith("Ethos_u PMUs"):
            words = line.split()
            counts[0] += int(words[4])
            counts[1] += int(words[5])
            counts[2] += int(words[6])
            counts[3] += int(words[7])
        elif line.startswith("Ethos-u cycle counter:"):
            if position:
                spent[position] += cycles - since
                position = ""
            cycles = int(line[22:])
            total += cycles
            samples += 1
    if position:
        spent[position] += cycles - since
    figures = {"samples": samples, "npu_total_cycles": total / samples}
    figures |= {f"pmu_counter_{slot}": count / samples for slot, count in enumerate(counts)}
    return figures | {f"QREAD {qread[6:]}/op_cycles": time / samples for qread, time in spent.items()}


def tidl_figures(lines: Iterable[str]) -> dict[str, float]:
    """Each layer's mean cycles and DDR bytes, without the first run."""
    layers: defaultdict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
    total = 0
    samples = -1
    for line in lines:
        if "Layer Cycles" not in line:
            cells = line.split(",")
            if samples >= 0 and len(cells) > 10:
                sums = layers[int(cells[0])]
                sums[0] += int(cells[1])
                sums[1] += int(cells[2])
                sums[2] += int(cells[9]) + int(cells[10])
        elif "Sum of" in line:
            samples += 1
            total += int(line.split()[-1]) if samples else 0
    figures = {"samples": samples, "npu_total_cycles": total / samples}
    for layer, sums in layers.items():
        for name, value in zip(("op_cycles", "kernel_cycles", "system_ddr_bytes"), sums, strict=True):
            figures[f"Layer {layer}/{name}"] = value / samples
    return figures


if __name__ == "__main__":
    with open(sys.argv[2], encoding="utf-8") as log:
        print(json.dumps(tidl_figures(log) if sys.argv[1] == "tidl" else ethos_figures(log)))
