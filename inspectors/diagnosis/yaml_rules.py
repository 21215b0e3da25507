"""Rules that only recognise, each written as one YAML file. docs/writing-rules.md describes the fields."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import Formatter
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from inspectors.diagnosis import edits
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.folding import errors_before
from inspectors.diagnosis.messages import Message, Wording
from inspectors.diagnosis.prediction import EVERY_RELEASE, Check, Prediction
from inspectors.diagnosis.problem import CERTAIN, ERROR, LIKELY, POSSIBLE, Problem, Stage
from inspectors.diagnosis.rule import CaseText, Example, Rule, Scope, only_for
from inspectors.diagnosis.subject import Subject
from inspectors.facts.errors import InputError
from inspectors.facts.fact import Standing
from inspectors.facts.finding import Certainty, Severity
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Symptom, detail
from inspectors.facts.versions import Span
from inspectors.runtimes import runtime_ids

MIN_ANCHOR_LENGTH = 3
MAX_FIELD_LENGTH = 120
_OFF = ("", "false", "0", "null", "none", "disable", "[]", "{}")

Sentence = Annotated[str, Meta(min_length=1)]
PlainValue = bool | int | float | str


class Versions(Struct, forbid_unknown_fields=True):
    since: str | None = None
    before: str | None = None


class Case(Struct, kw_only=True, forbid_unknown_fields=True):
    message: str | Wording | list[str | Wording] = []
    runtime: str | None = None
    settings: dict[str, PlainValue | list[PlainValue]] = {}
    versions: Versions | None = None
    fails_at: Stage = Stage.START
    severity: Severity = ERROR
    certainty: Certainty = CERTAIN
    title: Sentence
    explanation: Sentence
    fix: Sentence
    defaults: dict[str, str] = {}
    patch: dict[str, PlainValue | None] = {}
    last_resort: bool = False
    beside: str = ""
    quotes: list[str] = []
    folds: list[str] = []
    folds_earlier_errors: bool = False

    @property
    def wordings(self) -> list[Wording]:
        given = self.message if isinstance(self.message, list) else [self.message]
        wordings = [Wording(each) if isinstance(each, str) else each for each in given]
        # Other programs print a generic wording too, so it does not show whose log this is.
        return [
            each if each.generic or each.runtime else msgspec.structs.replace(each, runtime=self.runtime)
            for each in wordings
        ]


class YamlExample(Struct, forbid_unknown_fields=True):
    input: str | dict[str, str]
    expect: str | None


class RuleFile(Struct, kw_only=True, forbid_unknown_fields=True):
    summary: Sentence
    description: str = ""
    sources: list[Annotated[str, Meta(pattern="^https?://")]] = []
    supersedes: list[str] = []
    cases: Annotated[list[Case], Meta(min_length=1)]
    examples: list[YamlExample] = []


def read_rule_file(path: Path) -> RuleFile:
    return msgspec.yaml.decode(path.read_bytes(), type=RuleFile)


def yaml_rule(name: str, topic: str, written: RuleFile) -> Rule:
    messages = [
        Message(*case.wordings, fails=case.severity is ERROR, certainty=case.certainty, last_resort=case.last_resort)
        for case in written.cases
    ]
    checks = [_check_of(case, message) for case, message in zip(written.cases, messages, strict=True)]
    return Rule(
        id=name,
        topic=topic,
        summary=written.summary,
        description=written.description.strip().replace("\n", "\n\n"),
        sources=written.sources,
        scope=Scope.DEPLOYMENT,
        check=lambda subject: [problem for check in checks for problem in check(subject)],
        examples=[Example(each.input, each.expect) for each in written.examples],
        messages=messages,
        supersedes=written.supersedes,
        cases=[CaseText(case.title, case.explanation, case.fix) for case in written.cases],
    )


def _check_of(case: Case, message: Message) -> Check:
    versions = Span(case.versions.since, case.versions.before) if case.versions else EVERY_RELEASE
    prediction = Prediction(lambda subject: _problems(case, subject), [message], versions, case.fails_at)
    return only_for([case.runtime] if case.runtime else [], prediction)


def _problems(case: Case, subject: Subject) -> Iterator[Problem]:
    settings, symptoms = _matching_settings(case, subject), subject.deployment.symptoms
    if not subject.confirmed and not settings:
        return
    if subject.confirmed and case.beside and not any(case.beside in each.evidence.text for each in symptoms):
        return
    fields = {name: _field(name, case, subject, settings) for name in _fields_in(case)}
    folds: list[Symptom] = []
    if subject.confirmed:
        words = [each.format_map(fields) for each in case.folds]
        folds = [each for each in symptoms if each.logged and any(word in each.evidence.text for word in words)]
        if case.folds_earlier_errors:
            folds += errors_before(subject.confirmed[0], symptoms)
    yield Problem(
        severity=case.severity,
        certainty=POSSIBLE if case.certainty is POSSIBLE else LIKELY,
        title=case.title.format_map(fields),
        explanation=case.explanation.format_map(fields),
        fix=case.fix.format_map(fields),
        evidence=[*settings.values(), *_quoted_settings(case, subject)],
        patch=[_edit(settings.get(name), value) for name, value in case.patch.items()] or None,
        folds=[each for each in folds if each not in subject.confirmed],
    )


def _matching_settings(case: Case, subject: Subject) -> dict[str, Setting]:
    """The case's settings as the user wrote them, or nothing unless all of them match."""
    found = {}
    for name, wanted in case.settings.items():
        setting = subject.settings.get(name, Origin.LAUNCH, Origin.PARAMETER)
        setting = setting or subject.settings.get(name, Origin.LOGGED, Origin.ENVIRONMENT)
        choices = wanted if isinstance(wanted, list) else [wanted]
        if not setting or setting.unresolved or not any(_has_value(setting, each) for each in choices):
            return {}
        found[name] = setting
    return found


def _quoted_settings(case: Case, subject: Subject) -> list[Setting]:
    origins = (Origin.LAUNCH, Origin.PARAMETER, Origin.ENVIRONMENT, Origin.REQUEST)
    found = [subject.settings.get(name, *origins) for name in case.quotes]
    return [setting for setting in found if setting and _has_value(setting, True)]


def _has_value(setting: Setting, wanted: PlainValue) -> bool:
    if isinstance(wanted, bool):
        return wanted == (setting.text.lower() not in _OFF)
    if isinstance(wanted, str):
        return setting.text.lower() == wanted.lower()
    return setting.number == wanted


def _field(name: str, case: Case, subject: Subject, settings: Mapping[str, Setting]) -> str:
    values = {key.rpartition(".")[2]: setting.text for key, setting in settings.items()}
    text = values.get(name) or detail(subject.confirmed, name) or case.defaults.get(name, "")
    return shorten(text, MAX_FIELD_LENGTH)


def _fields_in(case: Case) -> set[str]:
    texts = (case.title, case.explanation, case.fix, *case.folds)
    return {name for text in texts for _, name, _, _ in Formatter().parse(text) if name is not None}


def _edit(setting: Setting | None, value: PlainValue | None) -> Edit | None:
    if not setting or setting.origin.standing is not Standing.CONFIGURED:
        return None
    return edits.remove(setting) if value is None else edits.change(setting, value)


def check_rule_file(written: RuleFile) -> None:
    """Raises InputError for what the schema cannot say."""
    for number, case in enumerate(written.cases, 1):
        try:
            _check_case(case)
        except (InputError, ValueError, re.error) as error:
            raise InputError(f"case {number}: {error}") from error


def _check_case(case: Case) -> None:
    if not case.wordings and not case.settings:
        raise InputError("it needs a message or settings")
    for runtime in (case.runtime, *(each.runtime for each in case.wordings)):
        if runtime is not None and runtime not in runtime_ids():
            raise InputError(f"there is no runtime {runtime!r}; the runtimes are {', '.join(runtime_ids())}")
    versions = case.versions or Versions()
    for bound in (versions.since, versions.before):
        if bound is not None and not re.fullmatch(r"\d+\.\d+(\.\d+)?", bound):
            raise InputError(f"{bound!r} is no release, such as '0.11' or '0.11.2'")
    if unknown := case.patch.keys() - case.settings.keys():
        raise InputError(f"the patch changes {min(unknown)}, which is not among its settings")
    # Each way in which the case can fire must give every field of its sentences.
    givers = {"its settings": {name.rpartition(".")[2] for name in case.settings}} if case.settings else {}
    for wording in case.wordings:
        if not wording.text or len(wording.anchor().encode()) < MIN_ANCHOR_LENGTH or "\n" in wording.text:
            raise InputError(f"the message {wording.text!r} must be one line, with some fixed words")
        givers[f"the message {wording.text!r}"] = set(re.compile(wording.regex()).groupindex)
    for giver, fields in givers.items():
        if missing := _fields_in(case) - fields - case.defaults.keys():
            raise InputError(f"{{{min(missing)}}} is not given by {giver}, and has no default; write a brace as {{{{")
    for text in (case.title, case.explanation, case.fix, *case.folds):
        text.format_map(dict.fromkeys(_fields_in(case), ""))
