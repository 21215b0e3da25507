"""A config sets one parameter twice, to different values.

The parameters are a map, so the last entry counts and Triton says nothing. An earlier entry that is empty or a
placeholder is not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.rule import CERTAIN, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.topics.repository import ConfigNotice


def _twice(first: str) -> str:
    return pbtxt("python", extra=f'parameters {{ key: "mode" value {{ string_value: "{first}" }} }}', mode="fast")


@rule(
    Scope.DEPLOYMENT,
    fires=[_twice("exact")],
    silent=[_twice("fast"), _twice("${mode}")],
)
def check(subject: Subject) -> Iterator[Alarm]:
    for symptom in subject.symptoms(ConfigNotice.PARAMETER_REPEATED)[:1]:
        key, first, last = (symptom.details[name] for name in ("key", "first", "last"))
        yield Alarm(
            WARNING,
            CERTAIN,
            f'{key} is set twice in {symptom.details["model"] or "a config"}, and "{last}" replaces "{first}"',
            "The last entry for a key counts, and Triton gives no warning.",
            f"Delete the entry for {key} that you do not want.",
            [symptom],
        )
