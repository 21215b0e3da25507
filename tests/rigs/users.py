"""Processes of other users. They take bare uids, so no account is made. It needs root, or sudo without a password."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from tests.rigs import ROOT, RigUnavailable, require_marker

ROOT_UID, STRANGER, NOBODY = 0, 61_001, 65_534
OWNER = os.geteuid() or 61_000
"""A user who is not root, and can start a dashboard."""

# It loads all that it needs first, since the other user may be unable to read this Python's files.
_TUNNEL = """
import encodings.idna, os, sys
from tests.rigs.proxies import tunnel
uid, port = map(int, sys.argv[1:])
os.setgroups([])
os.setgid(uid)
os.setuid(uid)
with tunnel(port) as url:
    print(url, flush=True)
    sys.stdin.read()
"""


@contextmanager
def tunnel(uid, port):
    """That user's own tunnel to `port`: whatever goes through it arrives on a socket of theirs. Gives its address."""
    require_marker()
    if sys.platform != "linux" or (os.geteuid() and not shutil.which("sudo")):
        raise RigUnavailable("switching users needs Linux, and root or sudo")
    sudo = ["sudo", "-n"] if os.geteuid() else []
    command = [*sudo, sys.executable, "-B", "-c", _TUNNEL, str(uid), str(port)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # It ends when its input closes, since a user who is not root could not signal it.
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as process:
        if not (url := process.stdout.readline().strip()):
            raise RigUnavailable(f"cannot become uid {uid}: {process.stderr.read()[-300:]}")
        try:
            yield url
        finally:
            process.communicate(timeout=60)


def as_owner():
    """The words before a command that is to run as OWNER."""
    if os.geteuid():
        return []
    # Python and the test's folder may lie where only root can look, so the process keeps its access to files.
    # Docker grants this capability by default, and not the narrower one that only reads.
    words = ["setpriv", f"--reuid={OWNER}", f"--regid={OWNER}", "--clear-groups"]
    words += ["--inh-caps=+dac_override", "--ambient-caps=+dac_override"]
    try:
        subprocess.run([*words, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        raise RigUnavailable(f"cannot start a program as uid {OWNER}; that needs setpriv") from None
    return words
