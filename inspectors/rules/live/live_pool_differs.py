"""A live server's KV pool has another size than its log shows.

The log is then from another start or another server. A pool is sized from the memory that is free at each start, so it
shrinks when another process gets to the GPU first. Differences under 2% are usual between starts, and are not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.live import serving, together
from inspectors.diagnosis.rule import INFO, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key

_LOG = {
    "server.log": "INFO 01-02 10:00:00 [api_server.py:1] vLLM API server version 0.10.2\n"
    "INFO 01-02 10:01:00 [kv_cache_utils.py:864] GPU KV cache size: 160,000 tokens\n"
}


@rule(
    Scope.SERVER,
    examples=[
        Example(
            together(serving(kv_max_tokens=64_000), _LOG),
            expect="The live KV pool has 64,000 tokens, and the log shows 160,000 tokens",
        ),
        Example(together(serving(kv_max_tokens=159_984), _LOG), expect=None),
        Example(together(serving(), _LOG), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    address = subject.server.latest.address if subject.server else ""
    for engine in subject.deployment.engines:
        for key in (Key.POOL_BLOCKS, Key.POOL_TOKENS):
            seen = [fact for fact in engine.facts.all(key) if fact.standing is Standing.OBSERVED]
            live = next((fact for fact in seen if fact.evidence.source == address), None)
            logged = next((fact for fact in seen if fact.evidence.source != address), None)
            if not (live and logged and isinstance(live.value, int) and isinstance(logged.value, int)):
                continue
            if abs(live.value - logged.value) > 0.02 * logged.value:
                severity, explanation = INFO, "The log is from another start, or another server."
                fix = "Add the log of the running start."
                if live.value < logged.value:
                    severity = WARNING
                    explanation += " The running server had less memory, or other settings."
                    fix += " Check who else holds the GPU."
                yield Problem(
                    severity=severity,
                    title=f"The live KV pool has {live}, and the log shows {logged}",
                    explanation=explanation,
                    fix=fix,
                    evidence=[live, logged],
                    about=engine.name,
                )
            break
