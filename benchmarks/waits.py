"""What users wait for: each interface from start to finish, at usual sizes and at the limits."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import inputs
import numpy as np
import psutil
from timing import ROOT

from serank.decision.table import MAX_ALTERNATIVES, MAX_CELLS

SERANK = [sys.executable, "-m", "serank"]
MEMORY_CAP = 2 * 2**30


class Wait(NamedTuple):
    work: str
    seconds: float
    megabytes: float
    target: float | None


class Stopwatch:
    """Runs commands in a folder that also holds their caches, so that the first run is cold."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.forget_compiled_code()

    def forget_compiled_code(self) -> None:
        cache = tempfile.mkdtemp(dir=self.folder)
        caches = {"NUMBA_CACHE_DIR": cache, "PYTENSOR_FLAGS": f"base_compiledir={cache}"}
        self.environment = os.environ | caches

    def time(self, work: str, target: float | None, *command: object) -> Wait:
        """Wall time and the peak memory of all its processes; a run past the cap is an error."""
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, command)),
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.DEVNULL,
        )
        while True:
            try:
                peak = max(peak, sum(p.memory_info().rss for p in _family(process)))
                if peak > MEMORY_CAP and "study" not in command:
                    for member in _family(process):
                        member.kill()
                    raise MemoryError(f"{work} passed the cap of {MEMORY_CAP >> 20} MB")
                code = process.wait(0.02)
                break
            except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                continue
        assert code == (2 if "refus" in work else 0), f"{work} exited with {code}"
        return Wait(work, time.perf_counter() - start, peak / 2**20, target)


def _family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


def commands(watch: Stopwatch, seed: int) -> Iterator[Wait]:
    random, folder = np.random.default_rng(seed), watch.folder

    def rank(work: str, target: float | None, file: object, *options: object) -> Wait:
        return watch.time(f"`rank`, {work}", target, *SERANK, "rank", file, *options)

    def scores(rows: int, items: int, **shape: float) -> tuple[Path, str]:
        return inputs.scores(folder, random, rows, items, **shape), "--higher-is-better"

    def decide(alternatives: int, criteria: int, target: float | None = None) -> Wait:
        file, names = inputs.alternatives(folder, random, alternatives, criteria)
        work = f"`decide`, {alternatives:,} alternatives by {criteria} criteria"
        return watch.time(work, target, *SERANK, "decide", file, "--cost", *names)

    def recommend(rows: int, target: float | None, when: str = "") -> Wait:
        file = inputs.projects(folder, random, rows)
        work = f"`recommend`, {rows:,} projects{when}"
        return watch.time(work, target, *SERANK, "recommend", file, "--target", "effort")

    yield watch.time("`serank --help`", 0.3, *SERANK, "--help")
    yield watch.time("`import serank`", 1, sys.executable, "-c", "import serank")
    yield rank("first run after installing", None, *scores(30, 8))
    yield rank("30 rows of 8 items", 10, *scores(30, 8))
    yield rank("300 rows of 80 items", None, *scores(300, 80))
    yield rank("a refusal", 3, scores(30, 8)[0])
    yield rank("databases.csv", 20, "public:databases.csv", "--ranks")
    graphs = ("public:graph_heuristics.csv", "--higher-is-better", "--id", "Size", "Radius")
    yield rank("hierarchical, graph_heuristics.csv, first run", 90, *graphs)
    yield rank("100,000 rows of 20 items", None, *scores(100_000, 20))
    yield rank("1,000,000 rows of 20 items", 60, *scores(1_000_000, 20))
    yield rank("1,000 items, about 10 in each of 5,000 rows", None, *scores(5000, 1000, seen=0.01))
    yield rank("2,000 rows of 100 items in large ties", None, *scores(2000, 100, step=4))
    yield rank("items that never win, prior 0.1", None, *scores(10, 20, spread=8), "--prior", 0.1)
    yield decide(10, 6, target=10)
    yield decide(100, 60)
    yield decide(MAX_ALTERNATIVES, MAX_CELLS // MAX_ALTERNATIVES)
    yield recommend(100, None, ", first run after installing")
    yield recommend(100, 15)
    yield recommend(500, 40)
    yield recommend(5000, None)
    yield watch.time("`recommend`, sip.csv", 300, *SERANK, "recommend", *inputs.sip_options())


def study(watch: Stopwatch) -> Iterator[Wait]:
    command = [*SERANK, "study", "--strict", "--cores", 2, "--out", "study"]
    watch.forget_compiled_code()
    replication = inputs.replication_config(watch.folder, ROOT / "config.yml")
    work = "`study`, only the chapters that regenerate the documents, first compile included"
    yield watch.time(work, 180, *command[:-1], "replication", "--config", replication)
    watch.forget_compiled_code()
    yield watch.time("`study`, whole, first compile included", 300, *command)
    yield watch.time("`study`, nothing to do", 3, *command)
