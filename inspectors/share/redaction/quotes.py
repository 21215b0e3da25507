"""Finds pieces of prompts and replies where a finding or a page quotes them without their label."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from inspectors.share.redaction.found import Found, Private

PHRASE_LENGTH = 4
"""So many words in a row are a quote. Fewer may be Servescope's own, unless they are all of the text."""

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")
_QUOTED = re.compile(r"""["“]([^"“”\n]{3,})["”]?|(?<!\w)'([^'\n]{3,})'""")
_ESCAPE = re.compile(r"\\[ntr]")


def _words(text: str) -> list[str]:
    return _WORD.findall(_ESCAPE.sub("  ", text).lower())


class HeldTexts:
    def __init__(self) -> None:
        self._by_words: dict[str, str] = {}
        self._by_phrase: dict[tuple[str, ...], str] = {}
        self._pending: list[str] = []

    def add(self, text: str) -> None:
        """It is indexed only when a sentence is searched, which most exports never ask for."""
        self._pending.append(text)

    def _index(self) -> None:
        for text in self._pending:
            forms = {text}
            with suppress(ValueError):
                forms.add(json.loads(f'"{text}"', strict=False))
            for words in map(_words, forms):
                self._by_words.setdefault(" ".join(words), text)
                length = max(min(len(words), PHRASE_LENGTH), 2)
                for at in range(len(words) - length + 1):
                    self._by_phrase.setdefault(tuple(words[at : at + length]), text)
        self._pending.clear()

    def holding(self, piece: str) -> str | None:
        """The text that a quote was taken from."""
        self._index()
        words = _words(piece)
        return self._by_words.get(" ".join(words)) or self._by_phrase.get(tuple(words[:PHRASE_LENGTH]))

    def quoted_in(self, sentence: str) -> Iterator[Found]:
        self._index()
        words = list(_WORD.finditer(_ESCAPE.sub("  ", sentence)))
        lower = tuple(word[0].lower() for word in words)
        for length in range(2, PHRASE_LENGTH + 1):
            for at in range(len(words) - length + 1):
                if lower[at : at + length] in self._by_phrase:
                    yield Found(words[at].start(), words[at + length - 1].end(), Private.TEXT)
        for quoted in _QUOTED.finditer(sentence):
            group = quoted.lastindex or 0
            piece, is_setting = " ".join(_words(quoted[group])), re.fullmatch(r"<\S*>|[a-z_]+", quoted[group])
            if piece and not is_setting and any(piece in each for each in self._by_words):
                yield Found(*quoted.span(group), Private.TEXT)
