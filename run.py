"""Installs Servescope into .venv beside this file, then runs it. It needs only Python.

python3 run.py [ARGUMENT...]         the servescope command; with no argument, the dashboard
python3 run.py test [ARGUMENT...]    the tests, in parallel; arguments go to pytest
python3 run.py lint                  ruff, mypy and import-linter
python3 run.py floors [ARGUMENT...]  the tests that use a dependency, with each at its oldest allowed release
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")

LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])

# A file stays on one worker, so its servers start once. In the folders' order, so does each worker's browser.
PARALLEL = ("--numprocesses=logical", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder")

FLOORS = ROOT / ".rig" / "floors"
FLOOR_TESTS = (
    *("tests/share", "tests/sources/test_arrival.py", "tests/calculators/test_weights.py"),
    *("tests/formats/test_text.py", "tests/cli/test_terminal.py", "tests/diagnosis/test_team_rules.py", "tests/facts"),
    *(f"tests/live/test_{name}.py" for name in ("runtimes", "nvml", "history", "owners")),
)


def install(extra: str) -> None:
    """Does nothing when this checkout's dependencies are already installed."""
    stamp = VENV / f"installed-{extra or 'app'}"
    declared = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "requirements.txt").read_bytes()
    wanted = hashlib.sha256(bytes(ROOT) + declared).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing into {VENV}; the first time takes a minute or two.", file=sys.stderr)
    if not (BIN / ("pip.exe" if os.name == "nt" else "pip")).exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(BIN / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(wanted)


def floors(arguments: list[str]) -> int:
    """In an environment of its own, made afresh: an installed release that is newer than a floor would be kept."""
    venv.create(FLOORS, clear=True, with_pip=True, symlinks=os.name != "nt")
    python, oldest = str(FLOORS / BIN.name / "python"), FLOORS / "oldest.txt"
    uv = [python, "-m", "uv", "--quiet", "pip"]
    steps = (
        [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv"],
        [*uv, "compile", "--resolution", "lowest-direct", "--output-file", str(oldest), "requirements.txt"],
        [*uv, "install", "--python", python, "--constraint", str(oldest), "--editable", ".[test]"],
        [python, "-c", "import pyarrow, streamlit"],  # only the browser tests would load them
    )
    if any(subprocess.call(step, cwd=ROOT) for step in steps):
        sys.exit("The installation failed; the message is above.")
    print(f"Installed the releases in {oldest}.", file=sys.stderr)
    return subprocess.call([python, "-m", "pytest", *(arguments or FLOOR_TESTS)], cwd=ROOT)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is what an older Python would be given
        sys.exit("Servescope needs Python 3.11 or later.")
    if arguments[:1] == ["floors"]:
        return floors(arguments[1:])
    task = arguments[0] if arguments[:1] in (["test"], ["lint"]) else ""
    install(task)
    if task == "lint":
        return max(subprocess.call([str(BIN / tool), *options], cwd=ROOT) for tool, *options in LINTERS)
    if task == "test":
        return subprocess.call([str(BIN / "python"), "-m", "pytest", *PARALLEL, *arguments[1:]], cwd=ROOT)
    command = [str(BIN / "servescope"), *arguments]
    if os.name == "posix":
        os.execv(command[0], command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
