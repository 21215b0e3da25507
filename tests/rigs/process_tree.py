"""Becomes the process tree that stand_in.py describes, and prints each process's place in it and its pid."""

import ctypes
import json
import os
import socket
import sys
import tempfile
from pathlib import Path

WITH_CUDA = "libcuda.so.stand-in"
_PR_SET_CHILD_SUBREAPER = 36


def _become(idle, spec, place, report):
    for number, child in enumerate(spec["children"]):
        if not os.fork():
            _become(idle, child, [*place, number], report)
    for host, port in spec["listens"]:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        os.set_inheritable(listener.detach(), True)
    # The kernel names a process after the file that it runs.
    link = Path(tempfile.mkdtemp(dir=idle.parent, prefix="stand-in-")) / Path(spec["argv"][0]).name[:15]
    link.symlink_to(idle.with_name(WITH_CUDA) if spec["cuda"] else idle)
    os.chdir(spec["cwd"] or ".")
    os.write(report, json.dumps([place, os.getpid()]).encode() + b"\n")
    os.execve(link, spec["argv"], spec["env"])


if __name__ == "__main__":
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    pipe = os.dup(1)
    os.dup2(2, 1)
    _become(Path(sys.argv[1]).absolute(), json.loads(sys.argv[2]), [], pipe)
