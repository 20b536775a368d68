import os
import re
import signal
import subprocess
import sys
import time

import nbformat
import pandas as pd
import pytest
import yaml

from serank.errors import InputError
from serank.layout import NOTEBOOKS, PACKAGE
from serank.workflow.imports import package_files
from serank.workflow.settings import read_yaml
from serank.workflow.study import Study

BODY = """\
import os, pathlib, time
if word == "fail":
    raise ValueError("no such luck")
if os.environ.get("HANG"):
    pathlib.Path(os.environ["HANG"]).touch()
    time.sleep(60)
pathlib.Path(os.environ["SERANK_STAGING"], "word.csv").write_text(word, encoding="utf-8")
"""


@pytest.fixture
def configure(tmp_path):
    """Write a config whose chapters each save one word, from a notebook with a foreign kernel."""
    cells = [nbformat.v4.new_code_cell("word = ''"), nbformat.v4.new_code_cell(BODY)]
    cells[0].metadata.tags = ["parameters"]
    kernel = {"name": "someones-conda-env", "display_name": "Mine", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, tmp_path / "my word.ipynb")

    def write(**words):
        chapters = {name: {"notebook": "my word.ipynb", "word": w} for name, w in words.items()}
        (tmp_path / "study.yml").write_text(yaml.safe_dump({"chapters": chapters}))
        return "study", "--config", "study.yml", "--out", "my study"

    return write


def ran(result):
    assert result.returncode == 0, result.stderr
    return sorted(re.findall(r"^Ran (\w+)", result.stderr, re.M))


def snapshot(folder):
    return {p: p.read_bytes() for p in folder.glob("[!.]*/**/*") if p.is_file()}


def test_only_what_changed_is_rerun(serank_command, configure, tmp_path):
    awkward = "{a} $(touch x) 'b' \"c\" `d` \\ é😀"
    results = tmp_path / "my study" / "data" / "results"
    assert ran(serank_command(*configure(one=awkward, two="b"))) == ["one", "two"]
    assert (results / "one" / "word.csv").read_text("utf-8") == awkward
    before = snapshot(tmp_path / "my study")

    (results / "one" / "word.csv").unlink()
    assert ran(serank_command(*configure(one=awkward, two="b"))) == []
    assert snapshot(tmp_path / "my study") == before
    assert ran(serank_command(*configure(one=awkward, two="b"), "--force")) == ["one", "two"]
    assert snapshot(tmp_path / "my study") == before
    assert ran(serank_command(*configure(one=awkward, two="c"))) == ["two"]


def test_a_failed_or_killed_run_changes_nothing_and_the_next_recovers(
    serank_command, configure, tmp_path
):
    assert ran(serank_command(*configure(one="a", two="b"))) == ["one", "two"]
    before = snapshot(tmp_path / "my study")

    failed = serank_command(*configure(one="new", two="fail"))
    assert failed.returncode == 1
    assert "two: my word.ipynb failed in code cell 3: ValueError: no such luck" in failed.stderr
    assert snapshot(tmp_path / "my study") == before

    arguments, started = configure(one="new", two="c"), tmp_path / "started"
    with subprocess.Popen(
        [sys.executable, "-m", "serank", *arguments],
        cwd=tmp_path,
        env=os.environ | {"HANG": str(started)},
        start_new_session=True,
    ) as hanging:
        while not started.exists() and hanging.poll() is None:
            time.sleep(0.05)
        second = serank_command(*arguments)
        os.killpg(hanging.pid, signal.SIGKILL)
    assert second.returncode == 2
    assert "Another study is running" in second.stderr
    assert snapshot(tmp_path / "my study") == before

    assert "two" in ran(serank_command(*arguments))
    assert (tmp_path / "my study/data/results/two/word.csv").read_text() == "c"


def test_without_data_the_rest_runs_and_earlier_results_are_kept(serank_command, root, tmp_path):
    chapters = read_yaml(root / "config.yml")["chapters"]
    names = ["00_overview", "10_kumar_method", "12_kumar_cocomo81"]
    settings = {"data": [], "download": False, "chapters": {name: chapters[name] for name in names}}
    (tmp_path / "offline.yml").write_text(yaml.safe_dump(settings))
    if (root / "data/raw/cocomo81.arff").exists():
        pytest.skip("cocomo81.arff has been downloaded, so it cannot be missing")
    kept = tmp_path / "out/data/results/kumar_table_2.csv"
    kept.parent.mkdir(parents=True)
    kept.write_bytes((root / "data/results" / kept.name).read_bytes())

    result = serank_command("study", "--config", "offline.yml", "--out", "out")
    assert ran(result) == names[:2]
    assert "Not rerun, for want of data: 12_kumar_cocomo81" in result.stdout
    verdicts = pd.read_csv(kept.with_name("ledger.csv"), index_col="item")["verdict"]
    assert list(verdicts[["Table 2", "Table 3", "Table 6"]]) == [
        "reproduced",
        "no data to rerun",
        "reproduced",
    ]
    strict = serank_command("study", "--config", "offline.yml", "--out", "out", "--strict")
    assert (strict.returncode, strict.stdout) == (2, "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sede: 7", "sede: no such setting"),
        ("seed: -1", "seed: Input should be greater"),
        ("seed: 1\nseed: 2", "'seed' on line 1 is repeated"),
        ("seed: [", "not valid YAML"),
        ("chapters: {a: {notebook: kumar_method, sede: 7}}", "has no setting 'sede'"),
        ("chapters: {a: {notebook: rnak}}", "no notebook 'rnak'"),
        ("chapters: {../a: {notebook: kumar_method}}", "should match pattern"),
        ("chapters: {a: {notebook: rank}}", "give a `file`"),
        ("chapters: {a: {notebook: rank, file: nowhere.csv}}", "no file"),
        ("chapters: {a: {notebook: rank, file: 'public:x.csv'}}", "does not list 'x.csv'"),
        ("chapters: {a: {notebook: decide, file: t.csv, options: {cots: x}}}", "cots: no such"),
        ("chapters: {a: {notebook: decide, file: t.csv}}", "Say how to use 'x'"),
    ],
)
def test_a_faulty_config_stops_the_run_before_any_work(tmp_path, text, message):
    (tmp_path / "t.csv").write_text("name,x\nA,1\nB,2\n")
    (tmp_path / "study.yml").write_text(text)
    with pytest.raises(InputError, match=message):
        Study({"folder": tmp_path, "download": False, **read_yaml(tmp_path / "study.yml")})


def test_an_edited_chapter_is_not_overwritten(tmp_path):
    notebook = tmp_path / "notebooks" / "executed" / "a.ipynb"
    notebook.parent.mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(), notebook)
    with pytest.raises(InputError, match="has been edited"):
        Study({"chapters": {"a": {"notebook": "kumar_method"}}}, tmp_path)


def test_a_notebook_depends_on_the_code_that_it_reaches():
    deciding = package_files(NOTEBOOKS / "decide.ipynb")
    assert PACKAGE / "decision" / "methods.py" in deciding
    assert PACKAGE / "ranking" / "fit.py" not in deciding
    assert PACKAGE / "ranking" / "fit.py" in package_files(NOTEBOOKS / "somayagi_method.ipynb")
