"""The four exports, and writing one to a file."""

import os
import re
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from inspectors.facts.errors import InputError
from inspectors.facts.units import listed
from inspectors.render.capture import Capture
from inspectors.render.markdown import markdown
from inspectors.sources.files import files_under

MEDIA_TYPES = {".md": "text/markdown", ".png": "image/png", ".html": "text/html", ".json": "application/json"}

_READ_BYTES = 2**19
"""More than the longest Markdown, which has its stamp at the end."""
_STAMP = rb"Servescope [^\n]{1,40} \d{4}-\d\d-\d\d \d\d:\d\d UTC"
_EXPORT = re.compile(
    rb'\{\s*"servescope_snapshot"'
    rb"|<!doctype html>.{0,500}?<title>Servescope: "
    rb"|### .*\n<sub>[^\n]{0,40}" + _STAMP + rb"[^\n]*</sub>\s*\Z"
    rb"|\x89PNG.{0,40}[ti][ET]XtDescription.*?" + _STAMP,
    re.DOTALL,
)


def render(capture: Capture, ending: str) -> bytes:
    """Pillow and Plotly are imported only for the export that needs them."""
    if ending == ".png":
        from inspectors.render.png.card import card

        return card(capture)
    if ending == ".html":
        from inspectors.render.html.document import document

        return document(capture).encode(errors="replace")
    return (markdown(capture) if ending == ".md" else capture.text()).encode(errors="replace")


def check_target(path: Path, sources: Iterable[str], force: bool) -> None:
    """Refuses to overwrite a source, also one inside a named folder or behind a link. Raises InputError."""
    if path.suffix.lower() not in MEDIA_TYPES:
        raise InputError(f"{path}: its name must end in {listed(list(MEDIA_TYPES), 'or')}")
    if not os.path.lexists(path):
        return
    if not os.path.isfile(path):  # noqa: PTH113 - it never raises
        raise InputError(f"{path}: it is there already, and is no plain file")
    for source in sources:
        if _is_among(path, source):
            raise InputError(f"{path}: it is one of the sources, and would be overwritten; choose another name")
    if not force and not _is_export(path):
        raise InputError(f"{path}: it is there already, and is no export of Servescope; add --force to replace it")


def _is_export(path: Path) -> bool:
    """An empty file, as mktemp leaves one, has nothing to lose either."""
    try:
        with path.open("rb") as file:
            start = file.read(_READ_BYTES)
    except OSError:
        return False
    return not start or bool(_EXPORT.match(start))


def _is_among(path: Path, source: str) -> bool:
    with suppress(OSError, ValueError):
        own = path.stat()
        if source == "-":
            return os.path.samestat(own, os.fstat(0))
        return any(os.path.samestat(own, file.stat()) for file in files_under(Path(source).expanduser()))
    return False


def write_whole(path: Path, data: bytes) -> None:
    """Writes atomically: the file appears whole, or not at all."""
    name = None
    try:
        descriptor, name = tempfile.mkstemp(".part", ".servescope-", path.parent)
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        umask = os.umask(0o022)
        os.umask(umask)
        Path(name).chmod(0o666 & ~umask)
        Path(name).replace(path)
    except OSError as error:
        raise InputError(f"{path}: it could not be written: {(error.strerror or str(error)).lower()}") from None
    finally:
        if name:
            Path(name).unlink(missing_ok=True)
