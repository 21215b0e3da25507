"""The real OpenSSH client, with the manual's command, against an SSH server that can only forward to one port.

The server is a library's, with keys made for the one test. It has no shell, and knows no account of this machine.
"""

import asyncio
import re
import shutil
import subprocess
import threading
from concurrent.futures import Future
from contextlib import contextmanager

from tests.rigs import ROOT, RigUnavailable, free_port, require_marker, stop, wait_for_http

_CONFIG = """
Host gpu-host
    HostName 127.0.0.1
    Port {port}
    User visitor
    IdentityFile "{folder}/key"
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile "{folder}/known_hosts"
    GlobalKnownHostsFile /dev/null
    StrictHostKeyChecking yes
    BatchMode yes
    ExitOnForwardFailure yes
"""


@contextmanager
def _server(asyncssh, host_key, client_key, target):
    class Forwarding(asyncssh.SSHServer):
        def connection_requested(self, host, port, *origin):
            return (host, port) == ("localhost", target)

    async def serve():
        allowed = asyncssh.import_authorized_keys(client_key.export_public_key().decode())
        keys = {"server_host_keys": [host_key], "authorized_client_keys": allowed}
        async with asyncssh.listen("127.0.0.1", 0, server_factory=Forwarding, config=None, **keys) as server:
            listening.set_result(server.get_port())
            await asyncio.wrap_future(done)

    listening, done = Future(), Future()
    thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
    thread.start()
    try:
        yield listening.result(60)
    finally:
        done.set_result(None)
        thread.join(20)


@contextmanager
def tunnel(folder, port):
    """From another local port to `port`. Gives the local one."""
    require_marker()
    if not shutil.which("ssh"):
        raise RigUnavailable("no ssh is on PATH; install OpenSSH's client")
    try:
        import asyncssh
    except ImportError:
        raise RigUnavailable("asyncssh is not installed; it is in the test extra") from None
    host_key, client_key = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(2))
    (folder / "key").touch(0o600)
    (folder / "key").write_bytes(client_key.export_private_key())
    near, config, log = free_port(), folder / "ssh_config", folder / "ssh.log"
    line = re.search(r"(?m)^ssh (.*-L .*)$", (ROOT / "docs/dashboard.md").read_text())[1]
    words = re.sub(r"9000|8501", lambda found: str(near if found[0] == "9000" else port), line).split()
    with _server(asyncssh, host_key, client_key, port) as ssh_port, log.open("wb") as output:
        (folder / "known_hosts").write_text(f"[127.0.0.1]:{ssh_port} {host_key.export_public_key().decode()}")
        config.write_text(_CONFIG.format(port=ssh_port, folder=folder))
        process = subprocess.Popen(["ssh", "-F", config, "-N", *words], stdin=subprocess.DEVNULL, stderr=output)
        try:
            wait_for_http(f"http://127.0.0.1:{near}/_stcore/health", process, log)
            yield near
        finally:
            stop(process)
