"""Finds pieces of prompts, replies and comments where a finding or a page quotes them without their surroundings."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from inspectors.share.redaction.found import Found, Private
from inspectors.share.redaction.words import is_own_word

PHRASE_LENGTHS = {Private.TEXT: 4, Private.COMMENT: 8}
"""How many words in a row count as a quote. A comment needs more, since it often says what Servescope says."""
MIN_WORDS_OF_A_COMMENT = 4
"""A shorter comment is not searched for if it has only Servescope's own words, such as `KV cache`."""

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")
_QUOTED = re.compile(r"""["“]([^"“”\n]{3,})["”]?|(?<!\w)'([^'\n]{3,})'""")
_ESCAPE = re.compile(r"\\[ntr]")


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_ESCAPE.sub("  ", text).lower()))


class HeldTexts:
    def __init__(self) -> None:
        self._pending: list[tuple[str, Private]] = []
        self._by_phrase: dict[tuple[str, ...], str] = {}
        self._prompts: dict[str, str] = {}
        """By their words, with single spaces."""

    def add(self, text: str, kind: Private) -> None:
        """It is indexed only when a sentence is searched."""
        self._pending.append((text, kind))

    def _index(self, text: str, kind: Private) -> None:
        forms = {text}
        with suppress(ValueError):
            forms.add(json.loads(f'"{text}"', strict=False))
        for words in map(_words, forms):
            if kind is Private.TEXT:
                self._prompts.setdefault(" ".join(words), text)
            elif len(words) < MIN_WORDS_OF_A_COMMENT and all(map(is_own_word, words)):
                continue
            length = max(min(len(words), PHRASE_LENGTHS[kind]), 2)
            for at in range(len(words) - length + 1):
                self._by_phrase.setdefault(words[at : at + length], text)

    def quoted_in(self, sentence: str) -> Iterator[tuple[Found, str]]:
        """Each quote, with the text that it was taken from."""
        for pending in self._pending:
            self._index(*pending)
        self._pending.clear()
        places = list(_WORD.finditer(_ESCAPE.sub("  ", sentence)))
        words = tuple(word[0].lower() for word in places)
        for length in range(2, max(PHRASE_LENGTHS.values()) + 1):
            for at in range(len(words) - length + 1):
                if text := self._by_phrase.get(words[at : at + length]):
                    yield Found(places[at].start(), places[at + length - 1].end(), Private.TEXT), text
        for quoted in _QUOTED.finditer(sentence):
            group = quoted.lastindex or 0
            piece, is_setting = " ".join(_words(quoted[group])), re.fullmatch(r"<\S*>|[a-z_]+", quoted[group])
            sources = (text for words, text in self._prompts.items() if piece and not is_setting and piece in words)
            if text := next(sources, None):
                yield Found(*quoted.span(group), Private.TEXT), text
