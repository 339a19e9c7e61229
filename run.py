"""Set up a virtual environment in .venv, then run the main example or the tests.

python run.py example
python run.py test [pytest options]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TASKS = {
    "example": ("plot", ["examples/models_tour.py"]),
    "test": ("dev", ["-m", "pytest", "-q", "-n", "auto"]),
}


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        return __doc__
    extra, command = TASKS[sys.argv[1]]
    python = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    install = [python, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e"]
    status = subprocess.call([*install, f".[{extra}]"], cwd=ROOT)
    return status or subprocess.call([python, *command, *sys.argv[2:]], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
