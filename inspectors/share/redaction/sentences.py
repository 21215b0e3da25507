"""Holds back a person's sentence whole, since its ordinary words may give it away too."""

import re
from collections.abc import Iterable, Iterator

from inspectors.runtimes import runtime_ids
from inspectors.share.redaction import public
from inspectors.share.redaction.found import Found, Private
from inspectors.share.redaction.lexing import JudgedToken
from inspectors.share.redaction.lines import LineKind
from inspectors.share.redaction.words import Position

MIN_WORDS_OF_A_SENTENCE = 3

_BETWEEN_WORDS = re.compile(r"\\?['\u2019]|[,.?!&-]{0,3} (?:[&-] )?|[^\w\x00-\x7f]+ ?")


def with_sentences(words: Iterable[JudgedToken], line: str, kind: LineKind) -> Iterator[Found]:
    """What was found in the words, or else all of the sentence that they stand in."""
    for run in _runs(words, line):
        if len(run) > 1 and _is_foreign(run, line, kind):
            yield Found(run[0].start, run[-1].end, Private.TEXT)
        else:
            yield from (each for word in run for each in word.found)


def _runs(words: Iterable[JudgedToken], line: str) -> Iterator[list[JudgedToken]]:
    run: list[JudgedToken] = []
    for word in words:
        if run and not (_BETWEEN_WORDS.fullmatch(line, run[-1].end, word.start) and _are_prose(run[-1], word)):
            yield run
            run = []
        run.append(word)
    yield run


def _are_prose(*words: JudgedToken) -> bool:
    """A key or a runtime's command is no part of a sentence."""
    return all(
        word.place not in (Position.KEY, Position.LISTED_KEY) and word.text not in runtime_ids() for word in words
    )


def _is_foreign(run: list[JudgedToken], line: str, kind: LineKind) -> bool:
    if kind in (LineKind.CODE, LineKind.LISTING):
        return False
    plain = [word for word in run if word.text.isalpha()]
    unknown = [word for word in plain if word.found]
    if run[0].place is Position.VALUE:
        return len(unknown) > 1
    if len(plain) < MIN_WORDS_OF_A_SENTENCE or kind is LineKind.SENTENCE:
        return False
    if any(word.text.lower() in public.PERSONAL for word in plain):
        return True
    if kind is LineKind.RECORD or _is_quoted(line, run[0].start, run[-1].end):
        return bool(unknown)
    # An error may well name a person, or use one rare word.
    return sum(word.text.islower() for word in unknown) > 1


def _is_quoted(line: str, start: int, end: int) -> bool:
    """Apart from a whole message, which Triton and JSON logs put in quotes."""
    opens = re.search(r"""(?<![\]:] )(?<![=:])["'“]\Z""", line[max(start - 3, 0) : start])
    return bool(opens and re.match(r"""[.?!]?\\?["'”]""", line[end : end + 3]))
