"""What each document's conclusions are worth, in words made from the study's results."""

from pathlib import Path

import pandas as pd

from serank.published.ledger import ERRATUM, NO_DATA
from serank.report.text import chance, counted, listed, plain


def _result(study: str | Path, name: str) -> pd.DataFrame | None:
    path = Path(study, "data", "results", f"{name}.csv")
    return pd.read_csv(path, index_col=0) if path.exists() else None


def reproduction(ledger: pd.DataFrame, document: str) -> str:
    rows = ledger[ledger["document"] == document]
    sentence = f"{rows['matched'].sum():,} of the {rows['cells'].sum():,} cells compared match"
    if errata := list(rows.loc[rows["verdict"] == ERRATUM, "item"]):
        sentence += f"; the others are misprints in {listed(errata)}"
    unrun = (rows["verdict"] == NO_DATA) & rows["note"].str.startswith("Not regenerated")
    return sentence + (
        f". {counted(unrun.sum(), 'item')} could not be regenerated." if unrun.any() else "."
    )


def kumar(study: str | Path) -> list[str]:
    return []


def somayagi(study: str | Path) -> list[str]:
    return []


def headline(study: str | Path, ledger: pd.DataFrame) -> str:
    return reproduction(ledger, "Kumar")
