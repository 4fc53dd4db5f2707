"""Installs what tests/package.json lists. Without npm, the tests that need it are skipped."""

import shutil
import subprocess
from pathlib import Path

if npm := shutil.which("npm"):
    command = [npm, "install", "--silent", "--no-package-lock", "--ignore-scripts"]
    subprocess.run(command, cwd=Path(__file__).parents[1], check=True)
