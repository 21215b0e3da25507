"""A client loads or unloads a model, but the server's control mode does not allow that.

Only `--model-control-mode=explicit` accepts those calls. The default mode is `none`.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.repository import client_error
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Stage, Subject, error, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.clients import ControlCall

CONTROL_REFUSED = Message("explicit model load / unload is not allowed", runtime="triton")


def _is_not_explicit(subject: Subject) -> bool:
    if mode := subject.settings.get("model_control_mode", Origin.LAUNCH):
        return not mode.unresolved and mode.text.lower() != "explicit"
    # Only the server's own command shows that the flag is absent.
    return subject.settings.get("model_repository model_store", Origin.LAUNCH) is not None


_LOAD = "curl -X POST localhost:8000/v2/repository/models/$NAME/load\n"


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            client_error("explicit model load / unload is not allowed if polling is enabled"),
            expect="A client loads or unloads a model",
        ),
        Example(
            _LOAD + "tritonserver --model-repository /models --model-control-mode=poll",
            expect="A client loads or unloads a model",
        ),
        Example(_LOAD + "tritonserver --model-repository /models --model-control-mode=explicit", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    lines = subject.symptoms(CONTROL_REFUSED)
    calls = subject.records(ControlCall) if _is_not_explicit(subject) else []
    if lines or calls:
        yield error(
            certainty=CERTAIN if lines else LIKELY,
            title="A client loads or unloads a model, but the server is not in explicit control mode",
            explanation="The other modes refuse those calls. The message speaks of polling even when polling is off.",
            fix="Start tritonserver with --model-control-mode=explicit, and --load-model for the models to load at the "
            "start.",
            evidence=[*lines, calls[0].evidence if calls else None],
        )
