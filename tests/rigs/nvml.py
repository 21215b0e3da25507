"""Builds the stand-in for libnvidia-ml that the real pynvml then loads."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.rigs import RigUnavailable


def build(folder, *defines):
    """The environment in which a new process sees the double's two GPUs."""
    compiler = shutil.which("cc") or shutil.which("gcc")
    if sys.platform != "linux" or not compiler:
        raise RigUnavailable("the NVML double needs Linux and a C compiler")
    source = Path(__file__).with_name("fake_nvml.c")
    subprocess.run([compiler, "-shared", "-fPIC", *defines, "-o", folder / "libnvidia-ml.so.1", source], check=True)
    return {"LD_LIBRARY_PATH": str(folder)}
