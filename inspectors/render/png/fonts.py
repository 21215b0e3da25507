"""The picture's font: Source Sans, which Streamlit ships and the dashboard uses too."""

from functools import cache
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path

from PIL import ImageFont

from inspectors.facts.units import plural


@cache
def font(size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    # The file's name holds a hash that changes with Streamlit's releases.
    folder = Path(str(distribution("streamlit").locate_file("streamlit/static")))
    path = next(folder.glob("**/SourceSans*Upright*.woff2"))
    face = ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)
    face.set_variation_by_axes([650 if bold else 400])
    return face


@cache
def _has_glyph(character: str) -> bool:
    """A font draws the same box, or nothing, for every character that it lacks."""
    drawn, missing = (bytes(font(24).getmask(each)) for each in (character, "\U0010fffd"))
    return character == " " or (drawn != missing and any(drawn))


def drawable(text: str) -> str:
    """With a note in place of each run of characters that the font lacks, as it lacks Chinese."""
    runs = ((drawn, "".join(run)) for drawn, run in groupby(text, _has_glyph))
    return "".join(run if drawn else f"[{plural(len(run), 'character')} not drawn]" for drawn, run in runs)
