"""A config sets one parameter twice, to different values.

The parameters are a map, so the last entry counts and Triton says nothing. An earlier entry that is empty or a
placeholder is not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.topics.repository import ConfigNotice


def _twice(first: str) -> str:
    return pbtxt("python", extra=f'parameters {{ key: "mode" value {{ string_value: "{first}" }} }}', mode="fast")


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_twice("exact"), expect='mode is set twice in tensorrt_llm, and "fast" replaces "exact"'),
        Example(_twice("fast"), expect=None),
        Example(_twice("${mode}"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for symptom in subject.symptoms(ConfigNotice.PARAMETER_REPEATED)[:1]:
        key, first, last = (symptom.details[name] for name in ("key", "first", "last"))
        yield warning(
            title=f'{key} is set twice in {symptom.details["model"] or "a config"}, and "{last}" replaces "{first}"',
            explanation="The last entry for a key counts, and Triton gives no warning.",
            fix=f"Delete the entry for {key} that you do not want.",
            evidence=[symptom],
        )
