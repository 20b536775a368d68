import ast
import re

import pytest

from serank.files.datasets import catalogue
from serank.layout import PACKAGE

BASE = {"errors", "layout", "options"}
METHODS = {"ranking", "decision", "learners"}
MAY_IMPORT = {
    "ranking": {"errors"},
    "decision": {"errors"},
    "learners": {"errors"},
    "files": BASE,
    "effort": BASE | METHODS,
    "intake": BASE | METHODS | {"effort", "files"},
    "plots": BASE | METHODS | {"effort"},
    "report": BASE | METHODS | {"effort", "files", "intake", "plots"},
    "published": BASE | METHODS | {"effort", "files", "report"},
    "workflow": BASE | {"files", "intake", "report"},
}
EXCEPTION = ("rankings.py", "serank.files.preflib")  # Rankings.from_preflib


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_run_one_way(part):
    for path in (PACKAGE / part).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and (path.name, node.module) != EXCEPTION:
                assert node.level == 0, f"{path.name} has a relative import"
                for imported in re.findall(r"^serank\.(\w+)", node.module):
                    assert imported in {part, *MAY_IMPORT[part]}, f"{path.name}: {node.module}"


def test_every_dataset_has_its_credit_in_the_docs(root):
    page = (root / "docs" / "datasets.md").read_text("utf-8")
    for name, entry in catalogue().items():
        assert f"[`{name}`]({entry['url']}) | {entry['credit']} |" in page
