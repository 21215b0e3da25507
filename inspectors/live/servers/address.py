"""The address of a server, as the user gave it."""

import posixpath
import re
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from inspectors.facts.errors import InputError

_DEFAULT_PORTS = {"http": 80, "https": 443, "grpc": 8001, "grpcs": 8001}
_STANDARD_PORTS = {"http": 8000, "grpc": 8001, "grpcs": 8001}
_METRICS_PORT = 8002
# People paste the URL that they send requests to. Only what stands before it is the server's.
_ENDPOINT = re.compile(
    r"""(?x) (?: /v2 (?:/.*)?
               | /v1 (?:/(?:chat|completions|models|embeddings|responses|messages|audio|score|rerank) (?:/.*)?)?
               | (?:/prometheus)?/metrics | /health | /health_generate | /generate | /version | /docs
             ) $"""
)


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    """In brackets when it is an IPv6 address."""
    port: int
    path: str = ""
    metrics: str | None = None
    """The metrics page that the user named."""
    named: bool = False
    """It was given on the command line or in the Python API, and so gets the general credentials."""

    @classmethod
    def parse(cls, text: str, metrics: str | None = None, named: bool = False) -> "Address":
        whole = _split(text)
        page = _metrics_url(metrics) if metrics else None
        return replace(whole, path=_ENDPOINT.sub("", whole.path), metrics=page, named=named)

    def __str__(self) -> str:
        return f"{self.scheme}://{self.location}"

    @property
    def location(self) -> str:
        return f"{self.host}:{self.port}{self.path}"

    @property
    def is_grpc(self) -> bool:
        return self.scheme.startswith("grpc")

    @property
    def secure(self) -> bool:
        return self.scheme.endswith("s")

    @property
    def usual_metrics(self) -> str | None:
        """Where the metrics page is, if the server runs on Triton's standard ports."""
        standard = self.port == _STANDARD_PORTS.get(self.scheme) and not self.path
        return f"http://{self.host}:{_METRICS_PORT}/metrics" if standard else None

    def page(self, url: str) -> tuple["Address", str]:
        """A metrics page as the server that it is on, and its last path segment.

        The general credentials follow only to a page that the user named, on the same host, and never out of TLS.
        """
        whole = _split(url)
        path, _, last = whole.path.rpartition("/")
        trusted = url == self.metrics and whole.host == self.host and whole.secure >= self.secure
        return replace(whole, path=path, named=self.named and trusted), last


def _split(text: str) -> Address:
    try:
        parts = urlsplit(text.strip())
        port, host = parts.port, (parts.hostname or "").encode("idna").decode()
    except ValueError as error:
        raise InputError(f"it is not a valid address: {error}") from None
    if parts.scheme not in _DEFAULT_PORTS or not host:
        raise InputError("a server's address begins with http://, https://, grpc:// or grpcs://")
    if parts.username or parts.password:
        raise InputError("a user name or password in the address is not supported; set SERVESCOPE_HEADER instead")
    if not re.fullmatch(r"[\w.-]+|[0-9a-f:.]+(?:%[\w.-]+)?", host):
        raise InputError("it is not a valid address: no host has such a name")
    path = posixpath.normpath("/" + parts.path.lstrip("/")).rstrip("/")
    return Address(parts.scheme, f"[{host}]" if ":" in host else host, port or _DEFAULT_PORTS[parts.scheme], path)


def _metrics_url(text: str) -> str:
    page = _split(text if "://" in text else f"http://{text}")
    if page.is_grpc:
        raise InputError("a metrics page's address begins with http:// or https://")
    return str(page) if page.path else f"{page}/metrics"


def is_address(text: str) -> bool:
    scheme, separator, _ = text.partition("://")
    return bool(separator) and scheme.isalnum()
