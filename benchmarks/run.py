"""Time serank beside its peers and as users meet it, and rewrite docs/performance.md's tables."""

import argparse
import os
import re
import secrets
import tempfile
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

import waits
from threadpoolctl import threadpool_limits
from timing import ROOT

PAGE = ROOT / "docs" / "performance.md"
SIDE_BY_SIDE = ("plackett_luce", "learners", "decision")
PARTS = (*SIDE_BY_SIDE, "commands", "study")


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.2g}" if value < 10 else f"{value:.0f}"


def _verdict(target: float | None, unit: str, is_met: bool) -> str:
    return "" if target is None else f"{target:,g}{unit}: {'met' if is_met else '**missed**'}"


def _peer_rows(part: str, seed: int, quick: bool) -> Iterable[list[str]]:
    yield ["Work", "Peer", "serank (s)", "Peer (s)", "Faster by", "Target", "Same answer"]
    module = import_module(part)
    with threadpool_limits(1):
        comparisons = module.measure(seed, quick)
    for row in comparisons:
        figures = [_number(row.seconds), _number(row.peer_seconds), f"{_number(row.speedup)}×"]
        verdict = _verdict(row.target, "×", row.speedup >= (row.target or 0))
        yield [row.work, row.peer, *figures, verdict, row.agreement]


def _wait_rows(part: str, seed: int) -> Iterable[list[str]]:
    yield ["Work", "Wall time (s)", "Peak memory (MB)", "Target"]
    with tempfile.TemporaryDirectory() as folder:
        watch = waits.Stopwatch(Path(folder))
        for row in waits.commands(watch, seed) if part == "commands" else waits.study(watch):
            verdict = _verdict(row.target, " s", row.seconds <= (row.target or 0))
            yield [row.work, _number(row.seconds), f"{row.megabytes:,.0f}", verdict]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: fresh")
    parser.add_argument("--quick", action="store_true", help="small inputs; leaves the page alone")
    options = parser.parse_args()
    for part in options.only:
        if part in SIDE_BY_SIDE:
            rows = _peer_rows(part, options.seed, options.quick)
        else:
            rows = _wait_rows(part, options.seed)
        lines = []
        for row in rows:
            lines.append(f"| {' | '.join(row)} |")
            print(lines[-1], flush=True)
        lines.insert(1, "|---" * len(row) + "|")
        if not options.quick:
            table = "\n".join([*lines, "", f"Seed {options.seed}, {os.cpu_count()} cores."])
            before, after = re.split(
                f"(?s)(?<=<!-- {part} -->).*?(?=<!-- end -->)", PAGE.read_text("utf-8")
            )
            PAGE.write_text(f"{before}\n\n{table}\n\n{after}", encoding="utf-8")


if __name__ == "__main__":
    main()
