"""Goes through a text token by token, and finds all that is not known to be harmless where it stands."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from inspectors.runtimes import runtime_ids
from inspectors.share.redaction import public
from inspectors.share.redaction.found import Found, Private
from inspectors.share.redaction.lines import Layout, Line, classify
from inspectors.share.redaction.tokens import Place, as_names, is_figure, is_own_word, private_parts
from inspectors.share.redaction.vocabulary import QUANTITIES, Type, parts_of, setting_form, settings, type_by_name

MAX_DIGITS_OF_A_PORT, MAX_DIGITS_IN_A_MESSAGE, MAX_DIGITS_OF_A_PID = 5, 6, 7
MIN_WORDS_OF_A_SENTENCE = 3

_LETTER = r"(?:\w|\\u(?!00[0-7])[0-9a-fA-F]{4}|\\x[89a-f][0-9a-f]|%[0-9A-F]{2})"
_CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d{1,9})?"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_HARMLESS = (
    r"\\(?:[ntr]|u00[0-7][0-9a-fA-F]|x[0-7][0-9a-f])",  # an escape
    rf"\b[IWEF]\d{{4}} {_CLOCK}(?: +\d+\b)?",  # the start of a glog record, with its thread
    rf"\b(?:(?:20[2-9]\d|0001)[-/])?\d\d[-/]\d\d(?:/20\d\d)?[ T-]{_CLOCK}(?:Z|[+-]\d\d:?\d\d)?(?!\w)",
    rf"\b\d\d/[A-Z][a-z]{{2}}/20\d\d:{_CLOCK} [+-]\d{{4}}|\b{_CLOCK}(?![\w:])|\b20[2-9]\d-\d\d-\d\d(?![\w-])",
    rf"\b(?:{_DAY} )?{_MONTH} +\d\d? {_CLOCK}|\b{_DAY}, \d\d {_MONTH}",
    r"\b0{4,8}:[0-9a-fA-F]{2}:[0-9a-fA-F]{2}(?:\.\d)?\b|\b0x[0-9a-fA-F]{1,16}(?![\w-])",  # a PCI address, a pointer
)
TOKEN = re.compile(
    rf"(?P<harmless>{'|'.join(_HARMLESS)})"
    r"|(?P<address>(?<![\w\[])(?:[0-9a-fA-F]{1,4}:){5,7}[0-9a-fA-F]{1,4}\b"  # IPv6, or a hardware address
    r"|\b(?:[0-9a-fA-F]{1,4}:){0,6}[0-9a-fA-F]{4}::?(?:[0-9a-fA-F]{1,4}:){0,6}(?<=::)[0-9a-fA-F:]{0,24}(?!\w)"
    r"|(?<=\[)[0-9a-fA-F]{4}:[0-9a-fA-F:]{5,34}(?=\]))"
    r"|(?P<digits>(?<![\w.])\+\d{1,3}(?: \d{2,5}){2,5}\b|\b\d{4}(?: \d{4}){2,4}\b)"  # a telephone, a card
    r"""|(?P<windows>(?:\b[A-Z]:|(?<![\w\\])\\(?=\\\w+\\))\\[^\s"'|,;]*\w)"""
    rf"|(?P<dashes>(?<![\w:.-])--?(?=[A-Za-z]))?(?P<word>(?:~?\.{{0,2}}/++\.?)?{_LETTER}(?:{_LETTER}|(?!---)(?:[-./@+]|\\/)++(?={_LETTER}))*+)"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)
_AFTER_A_KEY = re.compile(r"""\\{0,3}["']?\]? *+(?:[=({]|\+=|:(?!//|\d))| \[""")
_OPENS_A_SECTION_OR_PATH = re.compile(r":\s*$|=[\w.~-]*/")
_INSIDE_A_LIST = re.compile(r"""[\s"'\\\[\]]*+[,:-][\s"'\\\[\],-]*+""")
_LABEL = re.compile(r"\s*+[A-Z][\w-]*+(?: [\w()-]++){0,5} *+:(?=\s|$)")
"""Such as `Last State:` or `CUDA used to build PyTorch:`, which programs print."""
_WRAPS_A_VALUE = ("value", "values", "string_value")

_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\\"(?:[^"\\]|\\[^"])*+\\")"""
_VALUE_IN_A_MESSAGE = re.compile(
    rf"""(?<![\w.-])(?P<key>[\w.-]++)\\?["']?(?:=|: ?(?=[\[("'\\]))"""
    rf"""(?P<value>[\[(]?(?:{_STRING}(?:, ?)?)++|(?<==)(?![\w.]+\()[^\s,;&"'()\[\]{{}}<]++)"""
)
_THING = (
    "account|adapter|bucket|cluster|container|customer|host|hostname|image|job|model|namespace|node|org|pod"
    "|project|queue|secret|service|team|tenant|user|username|volume"
)
_NAME_IN_A_MESSAGE = re.compile(
    rf"""\b(?i:{_THING})(?: \\?["'`]([\w.-]++)\\?["'`]|: ([\w.-]++)(?=[,;)]|\s*$))"""  # model 'x', or user: x
    r"|^([\w.-]++)(?: ++\| |:\d++:\d++ )"  # the prefixes of Compose and NCCL
    r"|^(?:\w{3} [ \d]\d |[\d-]{10}T)[\d:.+-]{8,} ([\w.-]++ [\w.@-]++)(?=\[\d|: )"  # that of journald
)
_HOLDS_A_MESSAGE = re.compile(r"(?i)(?:msg|message|err|error|exception|warning|detail|reason|log|what|exc_info|line)$")
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|(?<!\S)(?:#|//(?= ))(?P<comment>.*)")
_COMMENT = re.compile(r"\s*+(?:#+|//+|<!--)?(?: *+servescope: *+ignore +[a-z-]+[,:]? +because:?)?\s*+(?P<text>.*\S)?")
_HELD_LINE = re.compile(r"""\s*+(?:"{3}|'{3})?(?P<text>.*?)\s*+(?:"{3}\)?|'{3}\)?|\\)?\s*+$""")
_BETWEEN_WORDS = re.compile(r"\\?['\u2019]|[,.?!-]{0,3} (?:- )?|[^\w\x00-\x7f]+ ?")
_BEFORE_A_VERSION = re.compile(
    r"""(?i)(?:version|tensorrt|trt|cu(?:dnn|blas\w*|\d+)|nvinfer\w*|version [\d.]+,? got)["']?[\s:=(]+["']?$"""
)
_NAMES_AN_ID = frozenset(("account", "case", "id", "key", "number", "order", "pin", "tenant", "ticket", "uid", "user"))
_NAMES_A_THING = frozenset((*_THING.split("|"), "name", "path", "server"))


class _Owner(NamedTuple):
    """The key that the next value belongs to."""

    name: str
    type: Type | None
    """None for a key that is itself unknown."""


_NO_OWNER = _Owner("", Type.TEXT)


class _Word(NamedTuple):
    start: int
    end: int
    text: str
    found: list[Found]
    place: Place


def type_of(name: str) -> Type:
    last = name.rpartition(".")[2]
    declared = settings().get(setting_form(last), Type.TEXT)
    is_an_id = _NAMES_AN_ID.intersection(parts_of(last)[-1:])
    return type_by_name(last) if declared is Type.TEXT or is_an_id else declared


def find_unknown(text: str, layout: Layout, harmless: Container[str]) -> Iterator[Found]:
    """`harmless` has the values that readers found in typed settings. Those may stand under any key."""
    scanner, lines, offset = _Scanner(harmless, layout.key), text.split("\n"), 0
    for line, (kind, column) in zip(lines, classify(lines, layout), strict=True):
        found = list(scanner.scan(line[:column], Line.RECORD)) if column else []
        found += [each.moved(column) for each in _in_line(line[column:], kind, scanner)]
        yield from (each.moved(offset) for each in found)
        offset += len(line) + 1


def _in_line(line: str, kind: Line, scanner: "_Scanner") -> list[Found]:
    if kind is Line.COMMENT:
        return _comment(line, 0)
    if kind is Line.SETTINGS:
        comments = (each for each in _STRING_OR_COMMENT.finditer(line) if each["comment"] and each.start() > 0)
        if ("#" in line or "//" in line) and (comment := next(comments, None)):
            return [*scanner.scan(line[: comment.start()], kind), *_comment(line, comment.start())]
    if kind is not Line.OTHER:
        return list(scanner.scan(line, kind))
    if not list(scanner.scan(line, Line.SETTINGS)):
        return []
    held = _HELD_LINE.match(line) if len(line) < 2000 else None
    return [Found(*(held.span("text") if held else (0, len(line))), Private.COMMENT)]


def _comment(line: str, start: int) -> list[Found]:
    """One that silences a rule goes on doing so, without its reason."""
    comment = _COMMENT.match(line, start)
    if not comment or not re.search(r"\w", comment["text"] or "") or re.fullmatch(r"masked-\w+-\d+", comment["text"]):
        return []
    return [Found(*comment.span("text"), Private.COMMENT)]


class _Scanner:
    def __init__(self, harmless: Container[str], key: str) -> None:
        self._harmless, self._owner, self._gap = harmless, _Owner(key, type_of(key)), ""
        self._has_value = False

    def scan(self, line: str, kind: Line) -> Iterator[Found]:
        run: list[_Word] = []
        for word in self._words(line, kind):
            if run and not (_BETWEEN_WORDS.fullmatch(line, run[-1].end, word.start) and _is_prose(word, run[-1])):
                yield from _judged(run, line, kind)
                run = []
            run.append(word)
        yield from _judged(run, line, kind)

    def _words(self, line: str, kind: Line) -> Iterator[_Word]:
        is_settings, end = kind is Line.SETTINGS, 0
        label = _LABEL.match(line) if is_settings else None
        values = iter(_values_in(line) if kind in (Line.ERROR, Line.RECORD, Line.SENTENCE) else ())
        value, before = next(values, None), list[_Word]()
        if not is_settings:
            self._owner = _NO_OWNER
        for token in TOKEN.finditer(line):
            self._gap, end = self._gap + line[end : token.start()], token.end()
            if token["harmless"]:
                continue
            while value and value.stop <= token.start():
                value = next(values, None)
            if (is_settings and not (label and end <= label.end())) or (value and token.start() in value):
                place = Place.VALUE
            else:
                place = Place.PUBLIC if kind is Line.CODE else Place.MESSAGE
            word = self._judge(token, place, kind, before)
            before, self._gap = [*before[-3:], word], ""
            yield word
        self._gap = self._gap[-80:] + line[end:][-80:] + "\n"

    def _judge(self, token: re.Match[str], place: Place, kind: Line, before: list[_Word]) -> _Word:
        start, end = token.span("word") if token["word"] else token.span()
        line, text = token.string, token.string[start:end]
        if token["address"] or token["digits"]:
            return _Word(
                start, end, text, [Found(start, end, Private.IP if token["address"] else Private.VALUE)], place
            )
        if self._has_value and not _INSIDE_A_LIST.fullmatch(self._gap):
            self._owner = _NO_OWNER

        is_key = self._is_key(token, text)
        if _NUMBER.fullmatch(text):
            is_public = self._is_harmless_number(token, place, kind, before)
            found = [] if is_public else [Found(0, len(text), Private.VALUE)]
        elif token["dashes"]:
            is_short = token["dashes"] == "-" and len(text) <= 4 and text.isalpha()
            place, found = Place.KEY, [] if is_short or is_own_word(text) else list(private_parts(text, Place.KEY))
        else:
            if place is Place.VALUE and (text in self._harmless or (self._owner.type is Type.CHOICE and not is_key)):
                place = Place.MESSAGE
            elif place is Place.VALUE and is_key:
                place = Place.KEY if _may_be_new(token) else Place.LISTED_KEY
            found = list(private_parts(text, place))
        if found and found[0].kind in (Private.IP, Private.VALUE) and _is_version(line, start, text):
            found = []
        if _NAMES_A_THING.intersection(parts_of(self._owner.name)[-1:]) and not is_key:
            found = as_names(found)

        if is_key and text not in _WRAPS_A_VALUE:
            self._owner = _Owner(text, None if found else type_of(text))
        self._has_value = not is_key
        return _Word(start, end, text, [each.moved(start) for each in found], place)

    def _is_key(self, token: re.Match[str], text: str) -> bool:
        line, start = token.string, token.start()
        if token["dashes"] or line.endswith(("$", "${", "$("), 0, start):
            return True
        if text[0].isdecimal() or text[0] in "/.~":
            return False
        is_named_apart = self._owner.name == "key" or (self._owner.name == "name" and text.isupper())
        return (is_named_apart and not self._has_value) or bool(_AFTER_A_KEY.match(line, token.end()))

    def _is_harmless_number(self, token: re.Match[str], place: Place, kind: Line, before: list[_Word]) -> bool:
        text = token[0]
        if text in self._harmless or self._owner.type is Type.NUMBER:
            return True
        if kind in (Line.LISTING, Line.SENTENCE, Line.CODE) or _is_port_or_line(token):
            return True
        if place is Place.VALUE:
            return is_figure(text) and self._owner.type is not None
        return is_figure(text) or "." in text or _is_quantity(token, before)


def _may_be_new(key: re.Match[str]) -> bool:
    """A setting that no table has yet. The key of a section or of a path is more likely a name that somebody chose."""
    return not (key[0].islower() and _OPENS_A_SECTION_OR_PATH.match(key.string, key.end()))


def _is_port_or_line(number: re.Match[str]) -> bool:
    line, (start, end) = number.string, number.span()
    is_beside_a_colon = re.search(r"[\w}\]]:\Z", line[max(start - 2, 0) : start]) or re.match(
        r":\d", line[end : end + 2]
    )
    return end - start <= MAX_DIGITS_OF_A_PORT and bool(is_beside_a_colon)


def _is_quantity(number: re.Match[str], before: list[_Word]) -> bool:
    """In a message, a short number is one unless it is named as an id. A long one needs a word such as `bytes`."""
    line, (start, end) = number.string, number.span()
    if before and line[before[-1].end : start] in (" ", ": ", " #", "="):
        last = before[-1]
        if last.text.lower() in _NAMES_AN_ID or (last.found and last.text.isalpha()):
            return False
    if end - start <= MAX_DIGITS_IN_A_MESSAGE:
        return True
    if end - start <= MAX_DIGITS_OF_A_PID and line.endswith(("[", ":"), 0, start):
        return True
    near = [*(word.text for word in before), *re.findall(r"^\W{1,3}([A-Za-z]+)", line[end : end + 20])]
    return not QUANTITIES.isdisjoint(parts_of(" ".join(near)))


def _is_version(line: str, start: int, text: str) -> bool:
    """Four numbers are an address, unless a library's name comes before them."""
    if not re.fullmatch(r"\d{1,2}(?:\.\d{1,3}){3}(?:-\d)?(?:\+cuda[\d.]+)?", text):
        return False
    return text.startswith("0.") or bool(_BEFORE_A_VERSION.search(line, max(start - 60, 0), start))


def _values_in(line: str) -> list[range]:
    """Where a message has a value, as in `name='x'`. A message under a key is still a message."""
    values = [range(*each.span(each.lastindex or 0)) for each in _NAME_IN_A_MESSAGE.finditer(line)]
    at = 0
    while pair := _VALUE_IN_A_MESSAGE.search(line, at):
        if _HOLDS_A_MESSAGE.search(pair["key"]):
            at = pair.start("value") + 1
        else:
            values.append(range(*pair.span("value")))
            at = pair.end()
    return sorted(values, key=lambda each: each.start)


def _is_prose(*words: _Word) -> bool:
    """A key or a runtime's command is no part of a sentence."""
    return all(word.place not in (Place.KEY, Place.LISTED_KEY) and word.text not in runtime_ids() for word in words)


def _judged(run: list[_Word], line: str, kind: Line) -> list[Found]:
    """Somebody's sentence is held back whole, since its ordinary words may give it away too."""
    found = [each for word in run for each in word.found]
    if len(run) < 2 or kind in (Line.CODE, Line.LISTING):
        return found
    plain = [word for word in run if word.text.isalpha()]
    unknown = [word for word in plain if word.found]
    if run[0].place is Place.VALUE:
        is_foreign = len(unknown) > 1
    elif len(plain) < MIN_WORDS_OF_A_SENTENCE or kind is Line.SENTENCE:
        is_foreign = False
    elif any(word.text.lower() in public.PERSONAL for word in plain):
        is_foreign = True
    elif kind is Line.RECORD or _is_quoted(line, run[0].start, run[-1].end):
        is_foreign = bool(unknown)
    else:  # an error may well name a person or use a rare word
        is_foreign = sum(word.text.islower() for word in unknown) > 1
    return [Found(run[0].start, run[-1].end, Private.TEXT)] if is_foreign else found


def _is_quoted(line: str, start: int, end: int) -> bool:
    """Apart from a whole message, which Triton and JSON logs put in quotes."""
    opens = re.search(r"""(?<![\]:] )(?<!=)["'“]\Z""", line[max(start - 3, 0) : start])
    return bool(opens and re.match(r"""[.?!]?\\?["'”]""", line[end : end + 3]))
