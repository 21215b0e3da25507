"""Tables of what a runtime refuses. A row holds the wording of the log, the condition, and the advice."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Generic, TypeVar

from inspectors.diagnosis.context.setup import Setup, text_of
from inspectors.facts.deployment import Deployment, Outcome
from inspectors.facts.fact import Fact, Standing
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.features import Breach, Item
from inspectors.facts.topics.requests import RequestSign
from inspectors.facts.versions import Span
from inspectors.facts.vocabulary import AnySign
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

View = TypeVar("View", bound=Setup)
Found = Mapping[str, Item | None]
PYDANTIC_HEADING = "validation error for "
_ALWAYS = Span()
_VAGUE = (Sign.ERROR, Sign.FOLLOW_ON)
_FIELDS = {"": r"-?\d{1,20}", "word": r"[^\s'\"{}]{1,200}(?<![.,;:])", "text": r"[^{}\n]{0,400}?", "end": r"(?!\w)"}


@dataclass(frozen=True, eq=False, repr=False)
class Restriction(Generic[View]):
    """`{name}` in a sentence is a field of the log line, or an item of the condition."""

    sign: AnySign
    title: str
    explanation: str
    fix: str
    says: str | tuple[str, ...] = ()
    """The log's wordings. A field is a number, `{name:word}` or `{name:text}`. `{:end}` ends a word."""
    when: Callable[[View], Found | None] | None = None
    """It holds when no item is None."""
    span: Span = _ALWAYS
    """Where the condition applies. With no version known, it does if the newest release is inside."""
    cure: tuple[str, str | None] | None = None
    """The item to edit, and its new value. None removes it."""
    severity: Severity = Severity.ERROR
    doubtful: bool = False
    """The condition alone makes it possible, and no more."""
    late: bool = False
    """It shows only once requests arrive, so a good start does not refute it."""
    shows: Callable[[View], Item | None] | None = None
    """What to quote beside the log line, where no condition can foretell it."""
    folds: tuple[str, ...] = (PYDANTIC_HEADING,)
    """Words of other error lines that belong to this one."""
    certainty: Certainty = Certainty.CERTAIN
    """How surely the log line has this cause."""
    last_resort: bool = False
    """Other faults bring the same line, so it counts only when the log names no other cause."""
    beside: str = ""
    """Words that another error line must hold, for a last resort whose own words say too little."""
    shared: bool = False
    """Other programs print these words too, so they do not show which runtime this is."""


def wording(says: str, sign: AnySign, why: str = "", shared: bool = False) -> Signature:
    parts = list(Formatter().parse(says))
    pattern = "".join(
        re.escape(literal) + ("" if name is None else f"(?{f'P<{name}>' if name else ':'}{_FIELDS[kind or '']})")
        for literal, name, kind, _ in parts
    )
    return Signature(max((part[0] for part in parts), key=len), pattern, sign, why=why, proves=not shared, broad=shared)


def topic_of(rows: Sequence[Restriction[View]], setup: type[View], *more: Signature) -> Topic:
    return Topic((*_signatures(rows), *more), predict=_predictor(rows, setup))


def _signatures(rows: Sequence[Restriction[View]]) -> tuple[Signature, ...]:
    """A symptom's `why` is the title of its row."""
    return tuple(
        wording(says, Sign.ERROR if row.last_resort else row.sign, row.title, row.shared)
        for row in rows
        for says in ((row.says,) if isinstance(row.says, str) else row.says)
    )


def _predictor(rows: Sequence[Restriction[View]], setup: type[View]) -> Callable[[Deployment], Iterator[Symptom]]:
    def predict(deployment: Deployment) -> Iterator[Symptom]:
        setups = [setup(deployment, engine) for engine in deployment.engines]
        logged = [each for each in deployment.symptoms if each.logged]
        for row in rows:
            lines = [each for each in logged if each.details.get("why") == row.title]
            if lines and _gives_way(row, logged):
                continue
            holding = [found for each in setups if (found := _holds(row, each, confirmed=bool(lines)))]
            if lines and row.shows:
                holding += [{"shown": item} for item in map(row.shows, setups) if item]
            for found in (holding[:1] or [{}]) if lines else holding:
                yield _breach(row, lines, found, deployment)

    return predict


def _gives_way(row: Restriction[View], logged: list[Symptom]) -> bool:
    """A refused request explains no failure of the server itself."""
    if row.beside and not any(row.beside in each.evidence.text for each in logged):
        return True
    causes = (each.sign for each in logged if each.sign.fails and each.sign not in _VAGUE and not each.survived)
    return row.last_resort and any(isinstance(row.sign, RequestSign) or not isinstance(c, RequestSign) for c in causes)


def _holds(row: Restriction[View], setup: View, confirmed: bool) -> dict[str, Item] | None:
    applies = row.span.covers(setup.facts.releases)
    if applies is None:
        applies = row.span.before is None and setup.facts.releases == _ALWAYS
    if not row.when or not (applies or confirmed) or not (found := row.when(setup)) or not all(found.values()):
        return None
    asked = any(isinstance(item, Setting) and item.origin is Origin.REQUEST for item in found.values())
    stops_start = row.severity is Severity.ERROR and not (row.late or asked)
    if stops_start and not confirmed and setup.deployment.outcome is Outcome.STARTED:
        return None
    return {name: item for name, item in found.items() if item}


def _editable(item: Item | None) -> Fact | Setting | None:
    if isinstance(item, Setting):
        return item if item.origin.standing is Standing.CONFIGURED else None
    return item if isinstance(item, Fact) and item.standing is Standing.CONFIGURED else None


def _breach(row: Restriction[View], lines: list[Symptom], found: Mapping[str, Item], deployment: Deployment) -> Breach:
    values = {**(lines[0].details if lines else {}), **{name: text_of(item) for name, item in found.items()}}
    values = {name: shorten(text, 120) for name, text in values.items()}
    items, target = list(found.values()), _editable(found.get(row.cure[0])) if row.cure else None
    words = [each.format_map(values) for each in row.folds] if lines else []
    others = (each for each in deployment.symptoms if each.logged and each not in lines)
    outlived = row.severity is Severity.ERROR and lines and all(line.survived for line in lines)
    return Breach(
        row.sign,
        lines[0].evidence if lines else items[0].evidence,
        logged=False,
        severity=Severity.WARNING if outlived else row.severity,
        certainty=row.certainty if lines else Certainty.POSSIBLE if row.doubtful else Certainty.LIKELY,
        title=row.title.format_map(values),
        explanation=row.explanation.format_map(values),
        fix=row.fix.format_map(values),
        lines=lines,
        folds=[each for each in others if any(word in each.evidence.text for word in words)],
        items=items,
        cure=(target, row.cure[1] and row.cure[1].format_map(values)) if target and row.cure else None,
    )
