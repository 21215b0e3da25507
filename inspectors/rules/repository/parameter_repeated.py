"""A config sets one parameter twice, to different values.

The parameters are a map, so the last entry counts and Triton says nothing. An earlier entry that is empty or a
placeholder is not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.safe_text import shorten
from inspectors.formats.pbtxt import PLACEHOLDER
from inspectors.runtimes.triton.model_config import PbtxtConfig


def _repeated_parameters(file: PbtxtConfig) -> Iterator[Problem]:
    values: dict[str, str] = {}
    for entry in file.root.all("parameters"):
        key, value = entry.text("key") or "", entry.text("value", "string_value") or ""
        earlier, values[key] = values.get(key), value
        if earlier and earlier != value and not PLACEHOLDER.search(earlier):
            key, value, earlier = (shorten(text, 80) for text in (key, value, earlier))
            yield warning(
                title=f'{key} is set twice in {file.name or "a config"}, and "{value}" replaces "{earlier}"',
                explanation="The last entry for a key counts, and Triton gives no warning.",
                fix=f"Delete the entry for {key} that you do not want.",
                evidence=[file.quote(entry)],
            )


def _twice(first: str) -> str:
    return pbtxt("python", extra=f'parameters {{ key: "mode" value {{ string_value: "{first}" }} }}', mode="fast")


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(_twice("exact"), expect='mode is set twice in tensorrt_llm, and "fast" replaces "exact"'),
        Example(_twice("fast"), expect=None),
        Example(_twice("${mode}"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    problems = [problem for file in subject.records(PbtxtConfig) for problem in _repeated_parameters(file)]
    yield from problems[:1]
