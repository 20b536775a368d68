"""Follow the README and the docs, and open what comes out in a real browser."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest

from serank.report.pages import write_site
from serank.workflow.execute import is_edited
from serank.workflow.settings import settings_with

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
EXECUTED = sorted((ROOT / "notebooks" / "executed").glob("*.ipynb"))
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a reader")
    shutil.copytree(ROOT / "data" / "examples", folder / "data" / "examples")
    return folder


@pytest.fixture(scope="module")
def reports(folder):
    """The page that each of the README's three commands writes."""
    commands = re.findall(
        r"^\./run (serank (?:rank|decide|recommend) .*)", README.replace("\\\n", ""), re.M
    )
    pages = {}
    for words in map(shlex.split, commands):
        answer = subprocess.check_output([sys.executable, "-m", *words], cwd=folder, text=True)
        pages[words[1]] = folder / answer.splitlines()[-1].removeprefix("Full report: ")
    return pages


@pytest.fixture(scope="module")
def site(folder):
    chapters = settings_with({}).chapters
    write_site({path: chapters[path.stem].title for path in EXECUTED}, folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def phone():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        yield browser.new_context(viewport={"width": 375, "height": 700}, offline=True)
        browser.close()


def faults_of(phone, path):
    faults, page = [], phone.new_page()
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.goto(path.as_uri())
    for link in page.evaluate("[...document.links].map(link => link.href)"):
        if link.startswith("file:") and not Path(unquote(urlparse(link).path)).exists():
            faults.append(f"broken link {link}")
    checks = {
        "a broken image": page.evaluate("[...document.images].some(image => !image.naturalWidth)"),
        "too wide": page.evaluate("document.documentElement.scrollWidth > innerWidth"),
        "no answer": page.locator(".answer").count() != 1,
        "unfolded code": page.locator("main pre:visible").count(),
        "raw TeX or Markdown": re.search(r"\\[a-z]{3}|\$\$|\*\*", page.inner_text("main")),
    }
    page.close()
    return faults + [fault for fault, found in checks.items() if found]


def test_the_readmes_commands_write_sound_pages(phone, reports):
    faults = {command: faults_of(phone, page) for command, page in reports.items()}
    assert faults == {"rank": [], "decide": [], "recommend": []}


def test_every_page_of_the_site_is_sound(phone, site):
    faults = {page.name: faults_of(phone, page) for page in site.glob("*.html")}
    assert faults == {name: [] for name in ["index.html", *(f"{p.stem}.html" for p in EXECUTED)]}


def test_search_leads_to_a_chapter_with_maths(phone, site):
    page = phone.new_page()
    page.goto((site / "index.html").as_uri())
    page.fill("#search", "compromise euclidean")
    page.click("#found a")
    assert "alternative" in page.inner_text("h1")
    assert page.locator("math[display=block]").first.bounding_box()["height"] > 20


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_python_examples_run(page, folder):
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S))
    assert "serank." in code
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True)


def test_the_readmes_findings_are_the_overviews():
    cells = json.loads(EXECUTED[0].read_bytes())["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert "".join(outputs[0]["data"]["text/markdown"]) in README


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_executed_notebooks_are_those_of_the_config():
    chapters = settings_with({}).chapters
    assert [path.stem for path in EXECUTED] == list(chapters)
    for path in EXECUTED:
        source = ROOT / "notebooks" / f"{chapters[path.stem].notebook}.ipynb"
        written, run = (json.loads(notebook.read_bytes())["cells"] for notebook in (source, path))
        run = [
            cell for cell in run if "injected-parameters" not in cell["metadata"].get("tags", [])
        ]
        assert [cell["source"] for cell in run] == [cell["source"] for cell in written], path.name
        assert not is_edited(path)
        assert not re.search(r"[\"' ]/(home|root|tmp|work|Users)/", path.read_text("utf-8"))
