import os
import subprocess
import sys

import pytest


@pytest.fixture
def serank_command(tmp_path):
    """Run the command as a user would, in an empty folder and with no datasets on hand."""

    def run(*arguments, **environment):
        return subprocess.run(
            [sys.executable, "-m", "serank", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"SERANK_DATA": ""} | environment,
            capture_output=True,
            text=True,
            check=False,
        )

    return run
