"""Fonts for the picture: the dashboard's own, and the system's for the letters that it lacks."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

from PIL import ImageFont

Font = ImageFont.FreeTypeFont

_WITHOUT_FONTCONFIG = (
    *("/System/Library/Fonts/Hiragino Sans GB.ttc", "/System/Library/Fonts/Supplemental/Arial Unicode.ttf"),
    *("C:/Windows/Fonts/msyh.ttc", "C:/Windows/Fonts/seguisym.ttf"),
    *("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc", "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"),
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
)
_found: list[str] = []


@cache
def _own() -> str:
    """Empty stands for Pillow's built-in font."""
    spec = find_spec("streamlit")
    files = Path(spec.origin).parent.glob("static/**/SourceSans*Upright*.woff2") if spec and spec.origin else ()
    return next((str(path) for path in files if _has(str(path), "a")), "")


@cache
def _font(path: str, size: int, bold: bool) -> Font:
    font = (
        ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC) if path else ImageFont.load_default(size)
    )
    assert isinstance(font, Font)
    with suppress(OSError, NotImplementedError):  # it has one weight only
        if len(font.get_variation_axes()) == 1:
            font.set_variation_by_axes([650 if bold else 400])
    return font


@cache
def _has(path: str, letter: str) -> bool:
    """A font draws the same box, or nothing, for every letter that it lacks."""
    try:
        own, missing = (bytes(_font(path, 24, False).getmask(each)) for each in (letter, "\U0010fffd"))
    except (OSError, ValueError):
        return False
    return own != missing and any(own)


def _system(letter: str) -> Iterator[str]:
    yield from _found
    if program := shutil.which("fc-match"):
        with suppress(OSError, subprocess.SubprocessError):
            command = [program, "--format=%{file}", f"sans-serif:charset={ord(letter):x}"]
            yield subprocess.run(command, capture_output=True, text=True, timeout=10, check=True).stdout
    yield from _WITHOUT_FONTCONFIG


@cache
def _path_for(letter: str) -> str | None:
    if letter == " " or _has(_own(), letter):
        return _own()
    path = next((path for path in _system(letter) if path and _has(path, letter)), None)
    if path and path not in _found:
        _found.append(path)
    return path


def drawable(text: str) -> str:
    """A letter that no font has is spelled out, so that nothing is silently lost."""
    return "".join(each if _path_for(each) is not None else f"[U+{ord(each):04X}]" for each in " ".join(text.split()))


def runs(text: str, size: int, bold: bool) -> list[tuple[Font, str]]:
    """`text` must be drawable."""
    return [(_font(path or "", size, bold), "".join(letters)) for path, letters in groupby(text, _path_for)]
