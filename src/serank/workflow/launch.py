"""Starting the study: from the command line, and from inside the Snakefile."""

import atexit
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from serank.errors import InputError, NotebookError
from serank.files.datasets import checksum
from serank.layout import HOME, INSTALLED
from serank.workflow.jobs import EXECUTED, FAILURES, SCRATCH, STAMP, WORK
from serank.workflow.publish import recorded
from serank.workflow.settings import read_yaml
from serank.workflow.study import Study


def run_study(
    out: Path | None = None,
    config: Path | None = None,
    cores: int | None = None,
    force: bool = False,
    strict: bool = False,
    snakemake_options: Sequence[str] = (),
) -> str:
    """Check the settings, run Snakemake in `out`, and return the overview's answer."""
    if cores is not None and cores < 1:
        raise InputError("--cores must be at least 1.")
    out = (out or (Path("serank-study") if INSTALLED else HOME)).absolute()
    replacements = {"folder": str(config.absolute().parent), **read_yaml(config)} if config else {}
    replacements |= {"strict": True} if strict else {}
    study = Study(replacements, out)
    with _lock(out):
        settings = out / WORK / "settings.json"
        # Whatever could be downloaded is here by now.
        settings.write_text(json.dumps(replacements | {"download": False}, default=str))
    command = [sys.executable, "-m", "snakemake", "--snakefile", HOME / "Snakefile"]
    command += ["--directory", out, "--configfile", settings, "--cores", str(cores or "all")]
    command += ["--forceall"] * force + (
        _with_shipped_profile(snakemake_options) or ["--quiet", "all"]
    )
    print(f"Bringing {len(study.runnable)} chapters up to date in {out}", file=sys.stderr)
    # Kernels and jobs start elsewhere, where a relative SERANK_DATA would lead nowhere.
    environment = os.environ | {"SERANK_DATA": os.pathsep.join(map(str, study.folders))}
    with subprocess.Popen(list(map(str, command)), env=environment, stdout=sys.stderr) as snakemake:
        try:
            snakemake.wait()
        except KeyboardInterrupt:
            snakemake.terminate()
            raise
    if snakemake.returncode:
        causes = [path.read_text(encoding="utf-8") for path in (out / FAILURES).glob("*.txt")]
        raise NotebookError("\n".join(["the study did not finish.", *causes]))
    return "\n\n".join(filter(None, [*_answers(study), study.not_rerun()]))


def _with_shipped_profile(options: Sequence[str]) -> list[str]:
    """Let `--profile slurm` name the shipped profile, wherever serank is installed."""
    return [
        str(HOME / "profiles" / word) if (before, word) == ("--profile", "slurm") else word
        for before, word in pairwise(["", *options])
    ]


def _answers(study: Study) -> list[str]:
    from serank.report.pages import Page

    if not (study.out / STAMP).exists():  # as after a dry run
        return []
    pages = [Page(study.out / EXECUTED / f"{name}.ipynb") for name in study.overviews]
    return [*(page.answer for page in pages), f"Read the study: {study.out / 'site/index.html'}"]


def open_study(config: Mapping[str, Any], is_main_process: bool) -> Study:
    """The plan for the Snakefile, after clearing whatever a failed or killed run left."""
    try:
        if not is_main_process:  # a cluster job, which reads the Snakefile again
            return Study({**config, "download": False})
        study = Study(config)
        lock = _lock(Path())
        atexit.register(lock.__exit__, None, None, None)
    except InputError as error:
        print(f"serank: {error}", file=sys.stderr)
        raise SystemExit(2) from None
    for folder in (SCRATCH, FAILURES):
        shutil.rmtree(folder, ignore_errors=True)
    if any(checksum(Path(place)) != known for place, known in recorded(STAMP).items()):
        STAMP.unlink()  # a result was deleted or changed, so publish again
    return study


def _lock(out: Path) -> Any:
    """Unlike Snakemake's own lock, the system releases this one when its process dies."""
    (out / WORK).mkdir(parents=True, exist_ok=True)
    try:
        return FileLock((out / WORK / "lock").absolute()).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another study is running in {out.absolute()}. Wait for it.") from None
