"""Starts the dashboard, and tells it what to open."""

import json
import os
import re
import socket
import subprocess
import sys
from argparse import Namespace
from dataclasses import asdict, dataclass, field

from inspectors.cli.arguments import parse_arguments
from inspectors.facts.errors import InputError
from inspectors.live import DEFAULT_TIMEOUT, HUB_TIMEOUT
from inspectors.render.assets import UI

_VARIABLE = "SERVESCOPE_LAUNCH"


@dataclass(frozen=True)
class Launch:
    """The defaults are those of a plain `streamlit run app.py`."""

    sources: list[str] = field(default_factory=list)
    metrics: dict[str, str] = field(default_factory=dict)
    timeout: float = DEFAULT_TIMEOUT
    hub_timeout: float = HUB_TIMEOUT
    require_token: bool = False
    open_browser: bool = False
    prometheus: str | None = None
    history: str | None = None
    """A file, `off`, or None for the usual place."""
    keep_days: float = 14.0
    rules: list[str] = field(default_factory=list)
    """Folders of a team's own rules."""

    @classmethod
    def current(cls) -> "Launch":
        return cls(**json.loads(os.environ.get(_VARIABLE, "{}")))


def _check_address(host: str, port: int) -> None:
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET):
            pass
    except (OSError, ValueError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "unknown address"
        raise InputError(f"cannot listen on {host}{f' port {port}' if port else ''}: {cause.lower()}") from None


def _described(arguments: Namespace, open_browser: bool) -> str:
    if arguments.prometheus:
        from inspectors.live.prometheus.client import Prometheus

        Prometheus(arguments.prometheus, DEFAULT_TIMEOUT)  # a wrong address is refused here, not on a page
    given = {name: value for name, value in vars(arguments).items() if name in Launch.__dataclass_fields__}
    timeout = given.pop("timeout")
    if timeout is not None:
        given |= {"timeout": timeout, "hub_timeout": timeout}
    return json.dumps(asdict(Launch(**given, open_browser=open_browser)))


def adopt(words: list[str]) -> None:
    """Takes what follows `streamlit run app.py --` as `servescope ui` would. Raises InputError."""
    arguments = parse_arguments(["ui", *words])
    if arguments.port or arguments.base_path or arguments.host != parse_arguments(["ui"]).host:
        raise InputError("under streamlit run, give --server.address, --server.port or --server.baseUrlPath before --")
    os.environ[_VARIABLE] = _described(arguments, open_browser=False)


def launch(arguments: Namespace) -> int:
    if not arguments.host:
        raise InputError("--host needs an address")
    base = (arguments.base_path or "").strip("/")
    if base and not all(re.fullmatch(r"\w[\w.-]*", part, re.ASCII) for part in base.split("/")):
        raise InputError("--base-path takes a path such as /servescope: letters, digits, dots and hyphens")
    _check_address(arguments.host, arguments.port or 0)
    # -P keeps the working directory off the import path: it may be a model's folder, with code of its own.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(UI / "app.py"), "--server.address", arguments.host]
    if arguments.port:
        command += ["--server.port", str(arguments.port)]
    if base:
        command += ["--server.baseUrlPath", base]
    environment = {**os.environ, _VARIABLE: _described(arguments, open_browser=not arguments.no_browser)}
    if os.name == "posix":  # become the server, so that signals and pipes reach it
        os.execve(sys.executable, command, environment)
    return subprocess.call(command, env=environment)
