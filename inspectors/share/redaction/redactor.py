"""Replaces what is held back by placeholders. A value gets the same one wherever it stands."""

import re
import threading
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from inspectors.facts.safe_text import safe
from inspectors.readers.models.known_models import named_in
from inspectors.runtimes import runtime_ids
from inspectors.share.redaction.found import Found, Private
from inspectors.share.redaction.lines import LineKind, TextContext
from inspectors.share.redaction.prompts import find_texts
from inspectors.share.redaction.quotes import HeldTexts
from inspectors.share.redaction.scanning import find_unknown
from inspectors.share.redaction.secrets import find_secrets
from inspectors.share.redaction.tokens import private_parts
from inspectors.share.redaction.words import PLACEHOLDER, Position, is_ordinary, is_own_word

TITLES = {
    Private.SECRET: "Tokens, keys and passwords",
    Private.TEXT: "Prompts, replies and other sentences",
    Private.COMMENT: "Comments, prose and unrelated commands",
    Private.EMAIL: "E-mail addresses",
    Private.IP: "Network addresses",
    Private.HOST: "Hosts and registries",
    Private.NAME: "Names and paths",
    Private.VALUE: "Other words and values",
    Private.WORD: "Your own words",
}

NAME, SENTENCE = TextContext(LineKind.SETTINGS, key="name"), TextContext(LineKind.SENTENCE)
"""For a name, a path or an address by itself, and for Servescope's own words."""

MIN_SECRET_LENGTH = 6
"""A shorter one is masked only beside its label, since elsewhere it is probably something else."""

MAX_SEARCHED_LENGTH = 2000

_RANDOM = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d+=]{8,}|[0-9a-f]{12,}")
_QUANTIZATION = re.compile(r"(?i)[-_.]((?:gptq-)?int[48]|awq|gptq|(?:nv|mx)?fp4|fp8|w[48]a(?:8|16)|bnb-4bit|gguf)\b")


class Masked(NamedTuple):
    kind: Private
    placeholder: str
    value: str

    @property
    def is_name(self) -> bool:
        """Anything else may be a secret that nothing marks as one."""
        names = (Private.EMAIL, Private.IP, Private.HOST, Private.NAME, Private.WORD)
        return self.kind in names and not _RANDOM.search(self.value)

    @property
    def hint(self) -> str:
        """For a terminal, whose output may end up in a build's log. It shows only names in full."""
        if self.is_name:
            return safe(self.value)
        return safe(self.value[: min(len(self.value) // 5, 3)]) + "…"


class Redactor:
    """Learn every text first, and then mask them: a name may be a value in one, and an ordinary word in another."""

    def __init__(self, words: Iterable[str] = (), kept: Iterable[str] = (), secrets_only: bool = False) -> None:
        self.secrets_only = secrets_only
        self.harmless: set[str] = set()
        """Values of settings that take a number or a choice."""
        self._words = _any_of(_loosely(word.strip()) for word in words if word.strip())
        self._kept = _any_of(re.escape(value.strip()) for value in kept if value.strip())
        self._kinds: dict[str, Private] = {}
        self._variables: set[str] = set()
        self._placeholders: dict[str, str] = {}
        self._numbers: Counter[str] = Counter()
        self._elsewhere: list[str] = []
        """The values that would pass for public in a message, or that no other search would find again."""
        self._automaton: AhoCorasick | None = None
        self._texts = HeldTexts()
        self._found: dict[tuple[str, TextContext], list[Found]] = {}
        self._lock = threading.RLock()

    @property
    def masked(self) -> list[Masked]:
        with self._lock:
            every = [Masked(self._kinds[value], each, value) for value, each in self._placeholders.items()]
        return sorted(every, key=lambda each: list(Private).index(each.kind))

    def learn(self, text: str, context: TextContext) -> None:
        with self._lock:
            for kind, number in PLACEHOLDER.findall(text):  # of an earlier redaction
                self._numbers[kind] = max(self._numbers[kind], int(number))
            found = self._found[text, context] = self._find(text, context)
            for start, end, kind in found:
                self.add(value := text[start:end], kind)
                is_set_or_used = text.startswith(("=", " = "), end) or text.endswith(("$", "${"), 0, start)
                if is_set_or_used and value.isidentifier():
                    self._variables.add(value)

    def add(self, value: str, kind: Private) -> None:
        """A value that is private wherever it stands."""
        with self._lock:
            known = self._kinds.get(value)
            if known and list(Private).index(known) <= list(Private).index(kind):
                return
            self._kinds[value] = kind
            if kind in (Private.TEXT, Private.COMMENT):
                self._texts.add(value, kind)
            elif self._needs_a_search(value, kind):
                self._elsewhere.append(value)
                self._automaton = None

    def _needs_a_search(self, value: str, kind: Private) -> bool:
        is_public = value in self.harmless or not private_parts(value, Position.VALUE)
        if is_public or len(value) > MAX_SEARCHED_LENGTH:
            return False
        if kind is Private.SECRET:
            return len(value) >= MIN_SECRET_LENGTH
        if self.secrets_only or (kind is Private.VALUE and is_own_word(value)):
            return False
        return value.isdecimal() or not private_parts(value, Position.PUBLIC)

    def mask(self, text: str, context: TextContext) -> str:
        """Every line keeps its number."""
        with self._lock:
            found = self._found[text, context] if (text, context) in self._found else self._find(text, context)
            found = [*found, *self._known(text)]
            is_sentence = context.every is LineKind.SENTENCE and not self.secrets_only
            quotes = {}
            if is_sentence:
                found = [each for each in found if not self._is_our_own(text, each)]
                for quote, whole in self._texts.quoted_in(text):
                    if not self._is_kept_whole(whole):
                        found.append(quote)
                        quotes[quote.start] = whole
            found = self._without_kept(text, found)
            if self._words:
                found += [Found(*each.span(), Private.WORD) for each in self._words.finditer(text)]
            parts, at = [], 0
            for start, end, kind in _merged(found):
                value = text[start:end]
                is_cut = is_sentence and kind is not Private.TEXT and "…" in text[max(start - 1, 0) : end + 1]
                # Half a word is left out. As a new value, it would get a placeholder that is nowhere else.
                placeholder = (
                    "" if is_cut and value not in self._kinds else self._placeholder(quotes.get(start, value), kind)
                )
                parts += [text[at:start], placeholder, "\n" * value.count("\n")]
                at = end
            return "".join([*parts, text[at:]])

    def _is_kept_whole(self, value: str) -> bool:
        return bool(self._kept and self._kept.fullmatch(value.strip()))

    def _is_our_own(self, sentence: str, found: Found) -> bool:
        """A value that a fix suggests, and that no source has."""
        value = sentence[found.start : found.end]
        return found.kind in (Private.NAME, Private.VALUE) and value not in self._kinds and is_own_word(value)

    def _find(self, text: str, context: TextContext) -> list[Found]:
        lower = text.lower()
        found = _merged(list(find_secrets(text, lower)))
        if not self.secrets_only:
            found += [*find_texts(text, lower), *find_unknown(_blanked(text, found), context, self.harmless)]
        values = (text[start:end].strip() for start, end, _ in found)
        return [each for each, value in zip(found, values, strict=True) if value and not PLACEHOLDER.fullmatch(value)]

    def _known(self, text: str) -> Iterator[Found]:
        if not self._elsewhere:
            return
        self._automaton = self._automaton or AhoCorasick(self._elsewhere)
        for index, start, end in self._automaton.find_matches_as_indexes(text, overlapping=True):
            value = self._elsewhere[index]
            if _stands_alone(text, start, end) and not (is_ordinary(value) and _is_in_prose(text, start, end)):
                yield Found(start, end, self._kinds[value])

    def _without_kept(self, text: str, found: list[Found]) -> list[Found]:
        """A secret inside a longer text that is kept stays masked."""
        if not self._kept:
            return found
        kept = [each.span() for each in self._kept.finditer(text)]

        def is_kept(each: Found) -> bool:
            index = bisect_right(kept, each.start, key=lambda span: span[0])
            start, end = kept[index - 1] if index else (0, 0)
            return (start, end) == (each.start, each.end) if each.kind is Private.SECRET else each.end <= end

        return [each for each in found if not is_kept(each)]

    def _placeholder(self, value: str, kind: Private) -> str:
        """A bare word, which is valid wherever the value was."""
        if value not in self._placeholders:
            kind = self._kinds.setdefault(value, kind)
            self._numbers[kind] += 1
            placeholder = f"masked-{kind}-{self._numbers[kind]}"
            if value in self._variables:
                placeholder = placeholder.replace("-", "_")
            elif kind in (Private.NAME, Private.VALUE):
                placeholder = _public_stem(value) + placeholder
            self._placeholders[value] = placeholder
        return self._placeholders[value]


def _any_of(patterns: Iterable[str]) -> re.Pattern[str] | None:
    """In any capitals, and the longest first."""
    ordered = sorted(set(patterns), key=lambda each: (-len(each), each))
    return re.compile("|".join(ordered), re.IGNORECASE) if ordered else None


def _loosely(word: str) -> str:
    """With any separator between its parts, and with the digits after it, which would run into a placeholder's."""
    return "[-_ ]".join(map(re.escape, re.split("[-_ ]", word))) + r"\d*"


def _merged(found: list[Found]) -> list[Found]:
    spans: list[Found] = []
    for each in sorted(found, key=lambda each: (each.start, -each.end, list(Private).index(each.kind))):
        if spans and each.start < spans[-1].end:
            spans[-1] = spans[-1]._replace(end=max(spans[-1].end, each.end))
        else:
            spans.append(each)
    return spans


def _blanked(text: str, secrets: list[Found]) -> str:
    """So that no token runs into a secret, as that of `password@host` would. Every offset stays the same."""
    parts, at = [], 0
    for start, end, _ in secrets:
        parts += [text[at:start], re.sub(".", "*", text[start:end])]
        at = end
    return "".join([*parts, text[at:]])


def _stands_alone(text: str, start: int, end: int) -> bool:
    """It is no part of a flag, a longer word or a number."""
    before, after = text[max(start - 2, 0) : start], text[end : end + 2]
    is_joined = re.search(r"(?<!\\)\w\Z|[\w-]-\Z|\d[.:]\Z", before) or re.match(r"\w|-[^\W\d]|\.py|\.\d", after)
    return not is_joined


def _is_in_prose(text: str, start: int, end: int) -> bool:
    """A model may be called `support`, and an error must still be able to say `does not support`."""
    before, after = text[max(start - 60, 0) : start], text[end : end + 3]
    if re.search(r"""(?:["'`=/]|(?<!\S)--[\w-]+ |(?<!\S)[a-z_]+: )\Z""", before) and not re.match(r" [a-z]", after):
        return False
    return bool(re.search(r"\w", before + after)) and not (before.endswith("| ") and after.startswith((" |", "  ")))


def _public_stem(name: str) -> str:
    """The base model or the runtime in a private name. It is public, and the readers go by it."""
    if models := named_in(name):
        scheme = _QUANTIZATION.search(name)
        return f"{models[-1].name}-{scheme[1]}-" if scheme else f"{models[-1].name}-"
    return next((f"{each}-" for each in runtime_ids() if each in re.split(r"[-_.]", name.lower())), "")
