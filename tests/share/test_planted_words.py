"""A random word at any position of the sample inputs reaches no export."""

import random
import re
import string

import pytest

from inspectors.render.assets import ASSETS
from inspectors.share.exports import render
from tests.share.helpers import captured, exports
from tests.share.shapes import PUBLIC

STRIDE = 61
"""Characters between two words of one round. So many rounds reach every position, and leave most of a file readable."""

SAMPLES = {
    folder.name: {
        str(path.relative_to(folder)): path.read_text() for path in sorted(folder.rglob("*.*")) if path.is_file()
    }
    for folder in sorted((ASSETS / "samples").iterdir())
    if folder.is_dir()
} | {"public": PUBLIC}
FORMS = (str, str.title, str.upper, " {} ".format, "-{}".format, "_{}".format, "/{}/".format, ".{}".format)


def planted(text, offset, draw, words):
    pieces = [text[:offset]]
    for start in range(offset, len(text) + 1, STRIDE):
        words.append("".join(draw.choices(string.ascii_lowercase, k=8)))
        pieces += [draw.choice(FORMS)(words[-1]), text[start : start + STRIDE]]
    return "".join(pieces)


@pytest.mark.parametrize("sample", SAMPLES)
def test_no_planted_word_is_in_any_export(sample):
    draw, exported = random.Random(sample), 0
    for offset in range(STRIDE):
        words = []
        files = {
            planted(name, offset, draw, words): planted(text, offset, draw, words)
            for name, text in SAMPLES[sample].items()
        }
        made = captured(files)
        exported += bool(made.snapshot.files)
        # The page and the picture are slow to draw, and are made of the same snapshot as the text.
        texts = exports(made).values() if offset % 20 == 0 else (made.text(), render(made, ".md").decode())
        letters = set(re.findall(r"(?=([a-z]{8}))", "\n".join(texts).lower()))
        assert letters.intersection(words) == set(), offset
    assert exported > STRIDE / 2
