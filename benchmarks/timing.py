"""Clocks for the benchmarks. Sides that are compared always run interleaved, and the best run counts."""

import gc
import json
import statistics
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

PROGRAMS = Path(sys.executable).parent


def best(*functions, runs=5, clock=time.process_time):
    """The least time of each function, in seconds."""
    gc.collect()
    gc.freeze()  # or a long run would pay for collections over the benchmark's own data
    times = [float("inf")] * len(functions)
    for _ in range(runs):
        for index, function in enumerate(functions):
            start = clock()
            function()
            times[index] = min(times[index], clock() - start)
    return times


def commands(*lines, runs=7):
    """The least wall time of each whole process, in seconds."""

    def runner(program, *arguments):
        return lambda: subprocess.run([PROGRAMS / program, *map(str, arguments)], capture_output=True, check=False)

    return best(*(runner(*line) for line in lines), runs=runs, clock=time.perf_counter)


def per_request(servers, ours, peer):
    """The peer's time over ours: as a geometric mean over servers, and over all tools together."""
    times = []
    gc.freeze()
    for schemas in servers:
        text, pair = json.dumps(schemas), [float("inf")] * 2
        for _ in range(5):
            for side, function in enumerate((ours, peer)):
                fresh = json.loads(text)
                start = time.process_time()
                for schema in fresh:
                    try:
                        function(schema)
                    except Exception:  # a refusal counts, with the time that it took
                        continue
                pair[side] = min(pair[side], time.process_time() - start)
        times.append(pair)
    totals = [sum(column) for column in zip(*times, strict=True)]
    return statistics.geometric_mean(theirs / own for own, theirs in times), totals[1] / totals[0]


def peak_memory(function):
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def table(heading, rows):
    print(f"\n| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def ms(seconds):
    return f"{seconds * 1000:,.{0 if seconds >= 0.01 else 2 if seconds >= 0.0001 else 3}f}"
