"""One item of a container's list of arguments holds a flag and its value.

No shell splits the items of `args` or `command`, so `--port 8000` reaches the server as a single unknown word.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.failures import failures_matching
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.containers import compose, pod
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.topics.containers import Container
from inspectors.facts.units import plural


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            pod(arguments="--model org/model, --max-model-len 4096"),
            expect="`--model org/model` is one item of the argument list",
        ),
        Example(
            compose("gpus: all", "command:", "  - --model org/model --port 8000")
            + "\nvllm: error: unrecognized arguments: --model org/model",
            expect="`--model org/model --port 8000` is one item of the argument list",
        ),
        Example(pod(arguments="--model=org/model, --max-model-len, '4096'"), expect=None),
        Example(pod("command: [sh, -c]", arguments="vllm serve org/model --port 8000"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    containers = [each for each in subject.records(Container) if each.joined and each.direct]
    if not containers or subject.started:
        return
    items, seen = (
        containers[-1].joined,
        failures_matching(subject, "unrecognized arguments|unrecognized option|No such option"),
    )
    flag, _, value = items[0].text.strip("\"'").partition(" ")
    are_pairs = all(len(item.text.split()) == 2 for item in items)
    fix = f"Write {flag}={value.partition(' ')[0][:80]}, or make the flag and its value separate items"
    if len(items) > 1:
        fix += f", and likewise for {plural(len(items) - 1, 'more item')}"
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"`{items[0].text[:80]}` is one item of the argument list, so the server does not recognise {flag}",
        explanation="Each item is passed as a single argument, with its spaces.",
        fix=f"{fix}.",
        evidence=[*seen, *items],
        patch=[Edit(item, rf"({re.escape(item.text.split()[0])}) +", r"\1=") for item in items] if are_pairs else None,
        folds=seen,
    )
