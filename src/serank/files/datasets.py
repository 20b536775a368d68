"""Finding a dataset: a public one by its checksum, a simulated example, or a user's file."""

import csv
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

from serank.errors import InputError
from serank.layout import CONFIG, DOWNLOADS, EXAMPLES, HOME, PUBLISHED, SOURCES

if TYPE_CHECKING:
    import pandas as pd

PUBLIC, EXAMPLE = "public:", "example:"
_TIMEOUT_SECONDS = 5


def catalogue() -> dict[str, dict[str, str]]:
    """The address, checksum and credit of each public dataset, by file name."""
    with SOURCES.open(encoding="utf-8", newline="") as lines:
        return {row["file"]: row for row in csv.DictReader(lines)}


def sources() -> "pd.DataFrame":
    """The catalogue as a table."""
    import pandas as pd

    return pd.read_csv(SOURCES, index_col="file")


def printed(name: str) -> "pd.DataFrame":
    """A table as its document prints it, indexed by its first column."""
    import pandas as pd

    return pd.read_csv(PUBLISHED / f"{name}.csv", index_col=0)


def search_folders(configured: Iterable[Path]) -> list[Path]:
    """Where to look for public datasets, in order."""
    named = filter(None, os.environ.get("SERANK_DATA", "").split(os.pathsep))
    return [*(Path(name).absolute() for name in named), *configured, DOWNLOADS]


def checksum(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def find_public(name: str, folders: Iterable[Path]) -> Path | None:
    """The first file of this name whose checksum is right, so that no stand-in is ever used."""
    expected = _entry(name)["sha256"]
    for path in (folder / name for folder in folders):
        if checksum(path) == expected:
            return path
    return None


def download(name: str, folder: Path) -> Path:
    """Fetch a public dataset into `folder` and verify it."""
    import pooch

    entry = _entry(name)
    pooch.get_logger().setLevel("ERROR")
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    try:
        return Path(
            pooch.retrieve(entry["url"], entry["sha256"], name, folder, downloader=downloader)
        )
    except (OSError, ValueError) as error:  # pooch raises ValueError for a wrong checksum
        cause = "has the wrong checksum" if type(error) is ValueError else "failed"
        raise InputError(
            f"The download of {name} {cause}. Save it from {entry['url']} under that name, "
            "and name its folder in SERANK_DATA."
        ) from error


def _entry(name: str) -> dict[str, str]:
    try:
        return catalogue()[name]
    except KeyError:
        raise InputError(f"data/sources.csv lists no public dataset named {name!r}.") from None


def locate(file: str | Path) -> Path:
    """The path of "public:NAME", of "example:NAME" or of a user's own file."""
    name = str(file)
    if name.startswith(EXAMPLE):
        return EXAMPLES / name.removeprefix(EXAMPLE)
    if not name.startswith(PUBLIC):
        return Path(file)
    name = name.removeprefix(PUBLIC)
    configured = [HOME / folder for folder in yaml.safe_load(CONFIG.read_bytes())["data"]]
    return find_public(name, search_folders(configured)) or download(name, DOWNLOADS)
