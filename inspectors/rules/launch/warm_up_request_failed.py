"""The server loaded its model, and stopped because its own first request failed.

SGLang's first request compiles kernels, and can time out. For one that went to a proxy, see
`proxy-takes-local-requests`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import sglang
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.launch import LaunchSign

_TIMEOUT = "requests.exceptions.ReadTimeout: Read timed out. (read timeout=600)"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "Initialization failed. warmup error: Traceback (most recent call last):\n" + _TIMEOUT,
            expect="SGLang's warm-up request to itself got no answer in time",
        ),
        Example(sglang("") + _TIMEOUT, expect=None),
        Example(sglang("--host 0.0.0.0"), expect=None),
    ],
    sources=["https://github.com/sgl-project/sglang/pull/7341", "https://github.com/sgl-project/sglang/issues/9814"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, LaunchSign.WARM_UP_FAILED)
