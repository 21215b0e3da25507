"""Joins what Triton logged about its models with what the models' files predict.

One fault often shows in several models. It is reported once, for the first of them, and the others are named.
"""

from collections.abc import Iterable, Sequence

from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Problem, Subject, error
from inspectors.facts.fact import Evidence
from inspectors.facts.finding import Certainty
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Symptom
from inspectors.facts.units import listed

MAX_FIELD_LENGTH = 110
MAX_OTHER_MODELS = 4


class PredictedFault:
    """A fault in one model's files. `fields` have the names that the fields of Triton's message for it have."""

    def __init__(self, model: str | None, *evidence: Evidence, patch: Edit | None = None, **fields: object) -> None:
        self.model = model
        self.evidence = evidence
        self.patch = patch
        self.fields = _known({"model": model, **fields})


class ModelFault:
    """The log lines and the predictions of one fault. It is false when there are none.

    `fault["name"]` is a field of the fullest line or of the prediction for the same place, and is empty when unknown.
    """

    def __init__(self, lines: Sequence[Symptom], predicted: Iterable[PredictedFault] = ()) -> None:
        self.lines = lines
        self.predicted = list(predicted)
        logged = max((_known(line.details) for line in lines), key=len, default={})
        matching = (each.fields for each in self.predicted if _same_place(each.fields, logged))
        self._fields = next(matching, {}) | logged

    def __bool__(self) -> bool:
        return bool(self.lines or self.predicted)

    def __getitem__(self, name: str) -> str:
        return shorten(self._fields.get(name, ""), MAX_FIELD_LENGTH)

    @property
    def model(self) -> str:
        return self["model"] or "the model"

    @property
    def ensemble(self) -> str:
        """Such as `ensemble chain`. Many are themselves named `ensemble`."""
        return "ensemble" if self["model"] in ("", "ensemble") else f"ensemble {self['model']}"

    @property
    def tensor(self) -> str:
        return self["tensor"] or "a tensor"

    def error(self, *, title: str, explanation: str, fix: str, certainty: Certainty = LIKELY) -> Problem:
        """`certainty` is that of the prediction alone. A log line makes it certain."""
        if self["model"] and (others := self._other_models()):
            explanation += f" It is the same for {listed(others)}."
        patches = {(each.patch.at, each.patch.pattern): each.patch for each in self.predicted if each.patch}
        return error(
            certainty=CERTAIN if self.lines else certainty,
            title=title,
            explanation=explanation,
            fix=fix,
            evidence=[*self.lines, *(quote for each in self.predicted for quote in each.evidence)],
            patch=list(patches.values()) or None,
        )

    def _other_models(self) -> list[str]:
        names = [line.details.get("model") for line in self.lines] + [each.model for each in self.predicted]
        others = [shorten(name, 40) for name in dict.fromkeys(names) if name and name != self._fields["model"]]
        if len(others) <= MAX_OTHER_MODELS:
            return others
        named = others[: MAX_OTHER_MODELS - 1]
        return [*named, f"{len(others) - len(named):,} more"]


def load_fault(subject: Subject, lines: Sequence[Symptom], predicted: Iterable[PredictedFault] = ()) -> ModelFault:
    """A fault that keeps a model from loading. A model that the log shows loaded ran on another copy of its files."""
    if lines:
        return ModelFault(lines, predicted)
    loaded = {load.model: load.ended is not None and not load.failed for load in subject.deployment.loads}
    return ModelFault(lines, (each for each in predicted if not loaded.get(each.model or "", subject.started)))


def _known(fields: dict[str, object] | dict[str, str]) -> dict[str, str]:
    return {name: str(value) for name, value in fields.items() if value not in (None, "")}


def _same_place(one: dict[str, str], other: dict[str, str]) -> bool:
    return all(one[name] == other[name] for name in ("model", "step", "tensor") if name in one and name in other)
