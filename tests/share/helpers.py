import io
import re

from PIL import Image

from inspectors.facts.live.readings import Machine
from inspectors.reports.building import build_report
from inspectors.share.capture import capture
from inspectors.share.exports import render
from inspectors.share.redaction.redactor import Redactor
from inspectors.sources.inputs import Gathered, Inputs, layout_of
from inspectors.sources.streams import read_bytes

TIME = 1_800_000_000


def gathered_of(files, *windows):
    read = (read_bytes(name, text if isinstance(text, bytes) else text.encode()) for name, text in files.items())
    machine = next((window for window in windows if isinstance(window.latest, Machine)), None)
    inputs = sum(read, layout_of({name: len(text) for name, text in files.items()}) + Inputs())
    return Gathered(inputs, [window for window in windows if window is not machine], machine)


def captured(files, *windows, words=(), kept=()):
    gathered = gathered_of(files, *windows)
    return capture(gathered, build_report(*gathered), TIME, Redactor(words, kept))


def unmasked(files):
    gathered = gathered_of(files)
    return capture(gathered, build_report(*gathered), TIME, Redactor(secrets_only=True))


def reopened(made):
    return build_report(read_bytes("snapshot.json", made.text().encode()))


def text_in_picture(png):
    return Image.open(io.BytesIO(png)).text["Description"]


def exports(made):
    """The text of all four, without the page's styles and its copy of Plotly."""
    page = re.sub(r"(?s)<script>/\*\*.*?</script>|<style>.*?</style>", "", render(made, ".html").decode())
    picture = text_in_picture(render(made, ".png"))
    return {"md": render(made, ".md").decode(), "json": made.text(), "html": page, "png": picture}
