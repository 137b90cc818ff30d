#!/usr/bin/env python3
"""Times `npuscope-cli report` on a generated GStreamer tracer log, beside a plain Python line parser.

Fails unless npuscope is ten times as fast, stays within 200 MB, and agrees with the parser's figures.
"""

import argparse
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

PERIOD_NS = 33_333_333
# Element, thread and typical time inside in ns, along one chain.
CHAIN = [
    ("capsfilter0", 0, 80_000),
    ("tiovxcolorconvert0", 0, 2_100_000),
    ("queue0", 1, 310_000),
    ("tiovxdlpreproc0", 1, 1_630_000),
    ("capsfilter1", 1, 430_000),
    ("tidlinferer0", 1, 7_280_000),
    ("post_0", 1, 2_570_000),
    ("queue1", 2, 180_000),
    ("tiperfoverlay0", 2, 3_400_000),
]


def write_log(path, size):
    jitter = random.Random(1).uniform
    with open(path, "w", encoding="ascii") as log:
        frame = written = 0
        while written < size:
            frame += 1
            now = frame * PERIOD_NS
            for index, (name, thread, typical) in enumerate(CHAIN):
                inside = int(typical * jitter(0.8, 1.2))
                now += inside
                seconds, fraction = divmod(now, 10**9)
                written += log.write(
                    f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:09}  1869 "
                    f"0xffff9c000e{thread}0 TRACE             GST_TRACER :0:: element-latency, "
                    f"element-id=(string)0x3ebfc7{index}0, element=(string){name}, src=(string)src, "
                    f"time=(guint64){inside}, ts=(guint64){now};\n"
                )


def parse_plainly(path):
    """Mean, p95 and rate of each pad, as one would first write it."""
    times, stamps = defaultdict(list), defaultdict(list)
    with open(path, encoding="utf-8") as log:
        for line in log:
            if "element-latency," not in line:
                continue
            fields = {}
            for field in line.strip().rstrip(";").split(", ")[1:]:
                name, value = field.split("=", 1)
                fields[name] = value.split(")", 1)[1]
            key = fields["element"] + "." + fields["src"]
            times[key].append(int(fields["time"]) / 1e6)
            stamps[key].append(int(fields["ts"]) / 1e9)
    return {
        key: {
            "latency": statistics.fmean(inside),
            "latency_p95": statistics.quantiles(inside, n=20, method="inclusive")[-1],
            "fps": (len(inside) - 1) / (stamps[key][-1] - stamps[key][0]),
        }
        for key, inside in times.items()
    }


def measure(command):
    """Wall seconds, processor seconds, peak resident MB and the JSON that was printed."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, json.loads(output)


def agrees(report, expected):
    found = {
        f"{element['name']}.{element['pad']}": {metric["name"]: metric.get("value") for metric in element["metrics"]}
        for element in report["runs"][0]["elements"]
    }
    return all(
        math.isclose(found[key][name], value, rel_tol=1e-6)
        for key, figures in expected.items()
        for name, value in figures.items()
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=Path(__file__).resolve().parents[2] / "build/bin/npuscope-cli")
    parser.add_argument("--megabytes", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3, help="the fastest of each counts")
    parser.add_argument("--baseline", metavar="LOG", help="only run the Python parser on this log")
    arguments = parser.parse_args()
    if arguments.baseline:
        print(json.dumps(parse_plainly(arguments.baseline)))
        return 0

    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "trace.log"
        write_log(log, arguments.megabytes * 10**6)
        commands = [[arguments.cli, "report", log, "--format", "json"], [sys.executable, __file__, "--baseline", log]]
        rounds = [[measure(command) for command in commands] for _ in range(arguments.repeats)]
    ours, plain = (min(runs, key=lambda run: run[0]) for runs in zip(*rounds, strict=True))
    for name, (wall, processor, memory, _) in (("npuscope", ours), ("Python", plain)):
        print(f"{name:9} {wall:6.2f} s wall {processor:6.2f} s processor {memory:5.0f} MB peak")
    speedup, same = plain[0] / ours[0], agrees(ours[3], plain[3])
    print(f"{speedup:.1f} times as fast on {arguments.megabytes} MB; the figures {'agree' if same else 'DIFFER'}")
    return 0 if speedup >= 10 and ours[2] <= 200 and same else 1


if __name__ == "__main__":
    sys.exit(main())
