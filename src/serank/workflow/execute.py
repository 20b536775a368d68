"""Running one notebook with papermill, so that the same inputs give the same bytes."""

import ast
import hashlib
import json
import logging
import os
import tempfile
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from serank.errors import InputError, NotebookError


def parameter_names(source: Path) -> set[str]:
    """The names that a notebook's parameters cell assigns."""
    cells = json.loads(source.read_bytes())["cells"]
    code = "\n".join("".join(c["source"]) for c in cells if "parameters" in _tags(c))
    names = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def execute(
    source: Path,
    parameters: Mapping[str, Any],
    executed: Path,
    cwd: Path,
    environment: Mapping[str, str] = {},
) -> None:
    """Run `source` in `cwd`, and save it as `executed` with its tables and figures beside it."""
    import nbformat
    import papermill
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient.exceptions import DeadKernelError

    for logger in ("papermill", "traitlets"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)
    # The safe path keeps a stray pandas.py in the working folder from being imported.
    staging = {"SERANK_STAGING": str(executed.parent.absolute()), "PYTHONSAFEPATH": "1"}
    with tempfile.TemporaryDirectory() as private:
        # With no folder of kernels to search, "python3" can only be this interpreter. Its
        # sockets are files where the system allows, out of other users' reach.
        kernel = AsyncKernelManager(
            kernel_name="python3",
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            **({"transport": "ipc", "ip": f"{private}/kernel"} if os.name == "posix" else {}),
        )
        variables = {**os.environ, **environment, **staging}
        kernel.start_kernel = partial(kernel.start_kernel, env=variables)
        try:
            notebook = papermill.execute_notebook(
                nbformat.read(source, 4),  # papermill would fill in any braces in a path
                None,
                dict(parameters),
                kernel_name="python3",
                language="python",
                cwd=cwd,
                progress_bar=False,
                request_save_on_cell_execute=False,
                km=kernel,
                record_timing=False,
                extra_arguments=["--HistoryManager.enabled=False", "--log-level=CRITICAL"],
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == InputError.__name__:
                raise InputError(error.evalue) from None
            place = f"{source.name} failed in code cell {error.exec_count}"
            raise NotebookError(f"{place}: {error.ename}: {error.evalue}") from error
        except DeadKernelError:
            raise NotebookError(f"{source.name} was stopped, perhaps for lack of memory.") from None
        finally:
            _stop(kernel)
    _make_repeatable(notebook)
    executed.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8")


def _stop(kernel: Any) -> None:
    from jupyter_core.utils import run_sync

    if kernel.has_kernel:
        run_sync(kernel.shutdown_kernel)(now=True)


def _make_repeatable(notebook: Any) -> None:
    """Remove times, paths and random ids, and record the cells so that an edit can be seen."""
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {"tags": tags} if (tags := _tags(cell)) else {}
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    notebook.nbformat_minor = 5
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        "serank": {"cells_sha256": _fingerprint(notebook)},
    }


def is_edited(path: Path) -> bool:
    """Whether a notebook holds anything but the cells that serank wrote."""
    if not path.exists():
        return False
    try:
        notebook = json.loads(path.read_bytes())
        return notebook["metadata"]["serank"]["cells_sha256"] != _fingerprint(notebook)
    except (ValueError, KeyError, TypeError):
        return True


def _fingerprint(notebook: Mapping[str, Any]) -> str:
    sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    return hashlib.sha256(json.dumps([text for text in sources if text]).encode()).hexdigest()


def _tags(cell: Mapping[str, Any]) -> list[str]:
    return cell["metadata"].get("tags", [])
