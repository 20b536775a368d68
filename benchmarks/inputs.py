"""Input files for the timed commands, simulated from a fresh seed."""

from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from serank.files.datasets import catalogue

_REPLICATION = ("overview", "kumar_method", "kumar_replication", "plackett_luce", "friedman")


def _saved(folder: Path, table: pd.DataFrame) -> Path:
    path = folder / f"table_{table.shape[0]}_by_{table.shape[1]}.csv"
    table.to_csv(path, index=False)
    return path


def scores(
    folder: Path,
    random: np.random.Generator,
    rows: int,
    items: int,
    seen: float = 1,
    step: float = 2**-10,
    spread: float = 1,
) -> Path:
    """Plackett-Luce scores, of which a share is `seen`; a coarse `step` makes ties."""
    values = random.normal(scale=spread, size=items) + random.gumbel(size=(rows, items))
    values = np.where(random.random(values.shape) < seen, (values / step).round(), np.nan)
    return _saved(folder, pd.DataFrame(values).astype("Int64").add_prefix("item "))


def alternatives(
    folder: Path, random: np.random.Generator, rows: int, criteria: int
) -> tuple[Path, list[str]]:
    table = pd.DataFrame(random.lognormal(size=(rows, criteria)).round(4)).add_prefix("cost ")
    names = [f"option {row}" for row in range(rows)]
    return _saved(folder, table.assign(name=names)), list(table)


def projects(folder: Path, random: np.random.Generator, rows: int) -> Path:
    drivers = pd.DataFrame(random.integers(1, 6, (rows, 12))).add_prefix("driver ")
    size, team = random.lognormal(4, 1, rows), random.integers(5, size=rows)
    log_effort = np.log(size) + drivers @ random.normal(0, 0.1, 12) + 0.2 * team
    effort = 10 * np.exp(log_effort + random.normal(0, 0.4, rows))
    named = {"size": size.round(1), "team": np.array(list("ABCDE"))[team], "effort": effort.round()}
    return _saved(folder, drivers.assign(**named))


def sip_options() -> list[str]:
    entry = catalogue()["sip.csv"]
    options = (
        f"--target {entry['target']} --ignore {entry['ignore']} --category {entry['categories']}"
    )
    return ["public:sip.csv", *options.split(), "--group", "TaskNumber"]


def replication_config(folder: Path, config: Path) -> Path:
    """A config with only the chapters that regenerate the two documents."""
    chapters = {
        name: entry
        for name, entry in yaml.safe_load(config.read_bytes())["chapters"].items()
        if entry["notebook"] in _REPLICATION or entry["notebook"].startswith("somayagi")
    }
    path = folder / "replication.yml"
    path.write_text(yaml.safe_dump({"chapters": chapters}, sort_keys=False))
    return path
