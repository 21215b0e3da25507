"""What an image's name says of the runtime inside."""

import re
from typing import NamedTuple

from inspectors.runtimes import all_runtimes
from inspectors.runtimes.signature import VERSION

_TAG = re.compile(rf"v?((?=[0-2]\.){VERSION})(?:$|[-_+])")
_STOCK_TAG = re.compile(
    rf"|latest|nightly|dev|v?{VERSION}(?:-cu\d+)?(?:-x86_64|-aarch64|-runtime)?|[\w.-]+-py3(?:-min)?"
)


class Image(NamedTuple):
    runtime: str
    version: str | None = None
    starts_server: bool = False
    """Its entrypoint is the server, so the container's arguments are the server's."""
    official: bool = True
    stock: bool = False
    """Its tag is one that the makers publish, so nothing was added to it."""


def split_name(name: str) -> tuple[str, str]:
    """The repository and the tag."""
    repository, _, tag = (name := name.partition("@")[0]).rpartition(":")
    return (repository, tag) if repository and "/" not in tag else (name, "")


def identify(name: str) -> Image | None:
    repository, tag = split_name(name)
    for runtime in all_runtimes().values():
        shipping = runtime.shipping
        starts_server = _is_among(repository, shipping.serving_images)
        if starts_server or _is_among(repository, shipping.images):
            version = _TAG.match(tag) if shipping.tag_is_version else None
            stock = _STOCK_TAG.fullmatch(tag) is not None
            image = Image(runtime.id, version[1] if version else None, starts_server, stock=stock)
            return None if tag.endswith("-sdk") else image
    # Somebody's own build: its tag may be any version, and flags alone show that its entrypoint is the server.
    for runtime in all_runtimes().values():
        if runtime.shipping.entrypoint and runtime.id in repository.rpartition("/")[2]:
            return Image(runtime.id, official=False)
    return None


def _is_among(repository: str, patterns: tuple[str, ...]) -> bool:
    return any(re.search(rf"(?:^|/)(?:{pattern})$", repository) for pattern in patterns)
