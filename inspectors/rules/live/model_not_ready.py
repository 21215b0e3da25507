"""A live server answers, and says that it or a model is not ready.

A model that failed to load has a reason, which other rules explain. This one reports a health check that fails with no
such reason, a model that stays loading, and an engine that was put to sleep.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.live import in_triton, serving
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, error, rule, warning
from inspectors.facts.fact import Evidence
from inspectors.facts.live.readings import Server
from inspectors.facts.units import format_seconds, listed


def _in_state(server: Server, *states: str) -> list[str]:
    return list(dict.fromkeys(model.name for model in server.models if model.state in states))


def _unexplained(server: Server) -> bool:
    return server.status == "not ready" and not _in_state(server, "UNAVAILABLE", "LOADING", "UNLOADING", "ASLEEP")


@rule(
    Scope.SERVER,
    examples=[
        Example(
            serving(server={"status": "not ready"}),
            expect="http://localhost:8000 answers, and fails its own health check",
        ),
        Example(in_triton(state="LOADING"), expect="tensorrt_llm has been loading for 60 s"),
        Example(serving(state="ASLEEP"), expect="llm is asleep"),
        Example(serving(), expect=None),
        Example(in_triton(state=lambda t: "LOADING" if t < 30 else "READY"), expect=None),
        Example(in_triton(state=None), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (window := subject.server):
        return
    now = window.latest
    if window.throughout(_unexplained):
        yield error(
            title=f"{now.address} answers, and fails its own health check",
            explanation="Its engine has died, or has not finished starting. A load balancer that checks its health "
            "will send it no requests.",
            fix="Add the server's log as a source to find the cause. An engine that has died needs a restart.",
            evidence=[Evidence(now.address, None, "not ready")],
        )
    if names := _in_state(now, "ASLEEP"):
        yield warning(
            title=f"{listed(names)} is asleep",
            explanation="The engine has released its GPU memory on request, and serves nothing until it is woken.",
            fix="Wake it with POST /wake_up, once the GPU has room for it again.",
            evidence=[Evidence(now.address, None, f"{listed(names)}: asleep")],
            about="asleep",
        )
    loading = window.stretch(lambda server: _in_state(server, "LOADING"))
    if loading and (names := _in_state(now, "LOADING")):
        yield warning(
            title=f"{listed(names)} has been loading for {format_seconds(loading.seconds)}",
            explanation="Requests for a model that is not yet loaded fail. A large one can take many minutes.",
            fix="Wait while its log shows progress. If the log has stopped, add it as a source.",
            evidence=[Evidence(now.address, None, f"{listed(names)}: LOADING")],
            about="loading",
        )
