"""Turns symptoms into problems by a table, for the rules whose signs carry all the figures that they need."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Problem, Subject, error
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.repository import EnsembleSign
from inspectors.facts.units import listed
from inspectors.facts.vocabulary import AnySign

Details = dict[str, str]
Wording = str | tuple[str, ...]
"""Details go in braces. Of several, the first whose details are all known is used."""

_FIELD = re.compile(r"\{(\w+)\}")
_NO_MODEL = re.compile(
    r"(?P<stray>\.\w+|__\w+|lost\+found)|(?P<version>\d+)|(?P<nested>[\w-]*(?:repo|repository|models))"
)


class Advice(NamedTuple):
    title: Wording
    explanation: Wording
    fix: Wording
    edit: Callable[[Symptom], Edit | None] | None = None
    """For a symptom that a file foretells."""
    sure: bool = False
    """The file alone decides it."""


def not_a_model(symptom: Symptom) -> str | None:
    """`stray`, `version` or `nested`, where the name shows that Triton took some other folder for a model."""
    found = _NO_MODEL.fullmatch(symptom.details.get("model", ""))
    return found.lastgroup if found and symptom.logged else None


def _after_failed_models(subject: Subject, causes: Sequence[Symptom]) -> list[Symptom]:
    """An ensemble's complaints about the steps that these have kept from loading."""
    models = {cause.details.get("model") for cause in causes}
    return [s for s in subject.symptoms(EnsembleSign.STEP_MISSING) if s.details["step"] in models and s not in causes]


def after_unread_configs(subject: Subject) -> list[Symptom]:
    """Triton goes on with an empty config for a model whose own did not parse, or with none."""
    unread = {s.details.get("model") for s in subject.symptoms(Sign.FOLLOW_ON) if "text proto" in s.evidence.text}
    complaints = subject.symptoms(EnsembleSign.STEP_MISSING, Sign.ENSEMBLE_TENSOR_MISSING)
    return [symptom for symptom in complaints if symptom.logged and symptom.details.get("step", "") in unread]


def _will_not_load(subject: Subject, symptom: Symptom) -> bool:
    """A model that the log shows loaded ran on another copy of its files."""
    loads = {load.model: load for load in subject.deployment.loads}
    if load := loads.get(symptom.details.get("model", "")):
        return load.failed or load.ended is None
    return not subject.started


def advise(
    subject: Subject,
    table: Mapping[AnySign, Advice],
    more: Callable[[Details], Details] = lambda details: {},
    among: Sequence[Symptom] | None = None,
    at_load: bool = True,
) -> Iterator[Problem]:
    """One problem for each sign. `more` works out further details from those of the first symptom."""
    symptoms = subject.symptoms(*table) if among is None else among
    for sign, advice in table.items():
        logged = [symptom for symptom in symptoms if symptom.sign is sign and symptom.logged]
        foreseen = [symptom for symptom in symptoms if symptom.sign is sign and not symptom.logged]
        if at_load and not logged:
            foreseen = [symptom for symptom in foreseen if _will_not_load(subject, symptom)]
        if not logged and not foreseen:
            continue
        known = _known(max(logged, key=lambda symptom: len(_known(symptom)))) if logged else {}
        details = next((own | known for own in map(_known, foreseen) if _agree(own, known)), known)
        details |= more(details)
        others = list(dict.fromkeys(name for s in (*logged, *foreseen) if (name := s.details.get("model"))))
        others = [shorten(name, 40) for name in others if name != details.get("model")]
        others = [*others[:3], f"{len(others) - 3:,} more"] if len(others) > 4 else others
        also = f" It is the same for {listed(others)}." if others and "model" in details else ""
        edits = [edit for symptom in foreseen if advice.edit and (edit := advice.edit(symptom))]
        yield error(
            certainty=CERTAIN if logged or advice.sure else LIKELY,
            title=_word(advice.title, details),
            explanation=_word(advice.explanation, details) + also,
            fix=_word(advice.fix, details),
            evidence=[*logged, *foreseen],
            patch=list({(edit.at, edit.pattern): edit for edit in edits}.values()) or None,
            folds=_after_failed_models(subject, logged) if at_load else (),
        )


def _known(symptom: Symptom) -> Details:
    return {name: text for name, text in symptom.details.items() if text}


def _agree(one: Details, other: Details) -> bool:
    return all(one[name] == other[name] for name in ("model", "step", "tensor") if name in one and name in other)


def _word(wording: Wording, details: Details) -> str:
    choices = (wording,) if isinstance(wording, str) else wording
    text = next((each for each in choices if {*_FIELD.findall(each)} - {"model"} <= details.keys()), choices[-1])
    if details.get("model", "ensemble") == "ensemble":
        text = text.replace("ensemble {model}", "ensemble")
    nameless = {"model": "the model", "tensor": "a tensor", "step": "a step"}
    filled = _FIELD.sub(lambda found: shorten(details.get(found[1]) or nameless.get(found[1], "?"), 110), text)
    return filled[0].upper() + filled[1:] if text[0] == "{" and filled.startswith(tuple(nameless.values())) else filled
