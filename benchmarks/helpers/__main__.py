"""Time each row through its public function beside its peers, and print Markdown tables.

Every library runs in a process of its own, because thread pools disturb one another. The exit
status is 1 if any results disagree. A missed target is marked in the table.
"""

import argparse
import multiprocessing
import os
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import Any

import psutil
from llvmlite.binding import get_host_cpu_name
from threadpoolctl import threadpool_info

from benchmarks.helpers import rows
from benchmarks.helpers.measure import OURS, measure_side
from benchmarks.helpers.row import Row
from benchmarks.helpers.table import Comparison, report

DISAGREE = "**DISAGREE**"
# An AVX2 laptop runs the peers on AVX2 too, so those that have a switch are held to it.
AVX2_NUMBA = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+sse2,+sse4.2,+avx,+avx2,+fma,+bmi,+bmi2,+lzcnt,+popcnt",
}
AVX2_PEERS = {
    "OPENBLAS_CORETYPE": "Haswell",
    "FAISS_OPT_LEVEL": "avx2",
    "FAISS_SIMD_LEVEL": "AVX2",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}


def parse_options(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.helpers", description=__doc__)
    add = parser.add_argument
    add("--rows", nargs="+", choices=names, default=names, metavar="ROW", help=", ".join(names))
    add("--inputs", nargs="+", metavar="KIND", help="small, large, awkward...; default: all")
    add("--threads", nargs="+", type=int, help="default: 1 and the number of cores")
    add("--avx2", action="store_true", help="hold Numba, OpenBLAS, NumPy and faiss to AVX2")
    add("--cpu-time", action="store_true", help="CPU time on one thread, for a busy machine")
    options = parser.parse_args()
    if options.threads is None:
        options.threads = [1] if options.cpu_time else sorted({1, psutil.cpu_count() or 1})
    return options


def agreement(row: Row, case: Any, ours: Any, theirs: Any) -> str:
    try:
        return row.check(case, ours, theirs) or "agree"
    except AssertionError as error:
        print(f"{row.name}: {error}", file=sys.stderr)
        return DISAGREE


def compare(
    module: str, row: Row, size: str, processes: Mapping[str, Executor], options: argparse.Namespace
) -> Iterator[tuple[int, Comparison]]:
    """Run every side on one input, one after another; yield a line for each thread count."""
    case = row.inputs[size][1]()
    thread_counts = options.threads if row.threaded else options.threads[:1]
    timings, results = {}, {}
    for side in OURS, *row.peers:
        job = module, row.name, side, case, thread_counts, options.cpu_time
        timings[side], results[side] = processes[side].submit(measure_side, *job).result()
    notes = {peer: agreement(row, case, results[OURS], results[peer]) for peer in row.peers}
    for position, threads in enumerate(options.threads):
        run = position if row.threaded else 0
        theirs, peer = min((timings[peer][run], peer) for peer in row.peers)
        note = DISAGREE if DISAGREE in notes.values() else notes[peer]
        yield threads, Comparison(row, size, timings[OURS][run], peer, theirs, note)


def configure_libraries(options: argparse.Namespace) -> None:
    """Set the environment that each library's process will start with."""
    if options.avx2:
        os.environ.update(AVX2_NUMBA | AVX2_PEERS)
    # faiss bundles an old OpenBLAS, which picks its slowest code on CPUs that it has not met.
    for library in threadpool_info():
        if library["internal_api"] == "openblas":
            os.environ.setdefault("OPENBLAS_CORETYPE", library["architecture"])
    # Pools are sized when a library loads. Each measurement then lowers the limit.
    for variable in "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS":
        os.environ[variable] = str(max(options.threads))


def conditions(options: argparse.Namespace) -> str:
    cpu = os.environ.get("NUMBA_CPU_NAME") or get_host_cpu_name()
    blas = os.environ.get("OPENBLAS_CORETYPE", "the host")
    clock = "CPU" if options.cpu_time else "wall"
    return f"Numba compiles for {cpu}, BLAS runs code for {blas}, and times are {clock} time.\n"


def main() -> int:
    known = rows.discover()
    options = parse_options(list(known))
    configure_libraries(options)
    spawn = multiprocessing.get_context("spawn")
    processes: dict[str, Executor] = defaultdict(lambda: ProcessPoolExecutor(1, spawn))
    tables = defaultdict(list)
    for name in options.rows:
        kinds = known[name][1].inputs
        for size in (kind for kind in kinds if kind in (options.inputs or kinds)):
            print(f"{name}, {size}", file=sys.stderr)
            for threads, line in compare(*known[name], size, processes, options):
                tables[threads].append(line)
    for process in processes.values():
        process.shutdown()
    print(conditions(options))
    for threads, lines in tables.items():
        print(report(threads, lines))
    return any(line.agreement == DISAGREE for lines in tables.values() for line in lines)


if __name__ == "__main__":
    sys.exit(main())
