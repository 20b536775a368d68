"""The `serank` command. Each subcommand imports what it needs only when it runs."""

import argparse
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from serank.errors import InputError, NotebookError

_DIRECTIONS = {
    "--higher-is-better": ("higher", "cells are scores such as accuracy"),
    "--lower-is-better": ("lower", "cells are scores such as error or time"),
    "--ranks": ("ranks", "cells are places, and 1 is best"),
    "--orderings": ("orderings", "cells are item names, best first"),
}


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    end = words.index("--") if words[:1] == ["study"] and "--" in words else len(words)
    given = vars(_parser().parse_args(words[:end]))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up as after Ctrl-C
    try:
        if (command := given.pop("command")) == "study":
            from serank.workflow.launch import run_study

            answer = run_study(**given, snakemake_options=words[end + 1 :])
        else:
            from serank.workflow.analyses import run_analysis

            files: dict[str, str] = {
                name: given.pop(name) for name in ("file", "predict") if name in given
            }
            out = given.pop("out", None)
            if "weights" in given:
                given["weights"] = _weights(given["weights"])
            answer = run_analysis(command, files, given, out)
    except (InputError, OSError) as error:
        print(f"serank: {error}", file=sys.stderr)
        return 2
    except NotebookError as error:
        print(f"serank: {error}\nEarlier results are as they were.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("serank: stopped. Earlier results are as they were.", file=sys.stderr)
        return 130
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    print(answer)
    return 0


def _weights(pairs: list[str]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for pair in pairs:
        name, _, value = pair.rpartition("=")
        if name in weights:
            raise InputError(f"--weights names {name!r} twice. Give it one weight.")
        try:
            weights[name] = float(value if name else "")
        except ValueError:
            raise InputError(
                f"--weights needs NAME=NUMBER, as in cost=0.5, not {pair!r}."
            ) from None
    return weights


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("serank", description="Which is best, and how sure can we be?")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary, add_options in (
        ("study", "regenerate every table and figure of the study", _study),
        ("rank", "rank items from a table of results or a survey", _rank),
        ("decide", "choose between alternatives on several criteria", _decide),
        ("recommend", "choose an effort estimator, and estimate new projects", _recommend),
    ):
        command = commands.add_parser(
            name,
            help=summary,
            description=f"{summary.capitalize()}.",
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        add_options(command)
    return parser


def _study(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--out", type=Path, metavar="DIR", help="default: the checkout, or else serank-study")
    add("--config", type=Path, metavar="FILE", help="settings that replace those of config.yml")
    add("--cores", type=int, metavar="N", help="default: all")
    add("--force", action="store_true", help="rerun chapters that are up to date")
    add("--strict", action="store_true", help="stop if a dataset cannot be had")
    command.epilog = "Anything after -- goes to Snakemake."


def _analysis(command: argparse.ArgumentParser, file: str, **column_lists: str) -> Any:
    add = command.add_argument
    add("file", metavar="FILE", help=f"{file} (CSV, TSV, xlsx or ARFF)")
    for name, meaning in {**column_lists, "ignore": "columns to leave out"}.items():
        add(f"--{name}", nargs="+", action="extend", metavar="COL", help=meaning)
    add("--seed", type=int, metavar="N", help="default: 0")
    add("--out", type=Path, metavar="DIR", help="default: serank-COMMAND-FILENAME")
    return add


def _rank(command: argparse.ArgumentParser) -> None:
    add = _analysis(
        command,
        "a PrefLib file, or a table with a row for each comparison",
        id="columns that label the rows; rows that share them are repeats of one comparison",
        keep="columns that look like labels but are items",
    )
    directions = command.add_argument_group("direction (a table needs one)")
    choice = directions.add_mutually_exclusive_group()
    for flag, (value, meaning) in _DIRECTIONS.items():
        choice.add_argument(flag, dest="direction", action="store_const", const=value, help=meaning)
    add("--long", nargs=2, metavar=("ITEM", "SCORE"), help="the table has one score in each row")
    add("--run", metavar="COL", help="with --long: the column that tells repeats apart")
    add("--average", action="store_true", help="with --long: average the repeats")
    add("--count", metavar="COL", help="how many times each row occurred")
    add("--missing", metavar="VALUE", help="a value that stands for a blank")
    add("--blank", choices=["absent", "last"], help="a blank took no part (default), or came last")
    add("--prior", type=float, metavar="A", help="Dirichlet prior of each item (default: 1)")


def _decide(command: argparse.ArgumentParser) -> None:
    add = _analysis(
        command,
        "a table with a row for each alternative",
        cost="criteria on which less is better",
        benefit="criteria on which more is better",
    )
    add("--weights", nargs="+", action="extend", metavar="COL=W", help="relative; 1 unless given")


def _recommend(command: argparse.ArgumentParser) -> None:
    add = _analysis(
        command,
        "a table with a row for each finished project",
        keep="columns that look like ids or giveaways but are fair predictors",
        category="categories that are coded as numbers",
    )
    add("--target", required=True, metavar="COL", help="the effort")
    add("--missing", metavar="VALUE", help="a value that stands for a blank")
    folds = command.add_mutually_exclusive_group()
    folds.add_argument("--group", metavar="COL", help="keep rows that share it in one fold")
    folds.add_argument("--time", metavar="COL", help="train only on earlier projects")
    add("--baseline", metavar="COL", help="the team's own estimates, entered as a candidate")
    add("--weights", nargs="+", action="extend", metavar="MEASURE=W", help="1 unless given")
    add("--predict", metavar="FILE", help="new projects to estimate")
