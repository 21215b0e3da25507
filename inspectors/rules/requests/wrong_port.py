"""A client cannot connect, and it tries another port than the server's.

vLLM and Triton listen on 8000 unless told otherwise, and SGLang on 30000. Commands copied from another guide often keep
that guide's port.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.requests import LAUNCH_SGLANG, serve
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.containers import Container

NOT_LISTENING = Message(
    Wording("curl: (7) Failed ", pattern=r"connect to [\w.-]+(?: port |:)(?P<tried>\d{1,5})"), fails=False
)

_REFUSED = "curl: (7) Failed to connect to localhost port {} after 0 ms: Connection refused\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            LAUNCH_SGLANG + _REFUSED.format(8000),
            expect="The client connects to port 8000, and the server listens on 30000",
        ),
        Example(serve() + _REFUSED.format(8000), expect=None),
        Example("vllm serve org/model --port $PORT\n" + _REFUSED.format(8000), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = subject.symptoms(NOT_LISTENING)
    port = subject.settings.get("port http_port", Origin.LAUNCH, Origin.LOGGED)
    if not (seen and port and port.whole) or subject.records(Container) or subject.deployment.peers:
        return
    if not any(each.number("tried") == port.whole for each in seen):
        yield error(
            certainty=LIKELY,
            title=f"The client connects to port {seen[0].details['tried']}, and the server listens on {port.whole}",
            explanation="Nothing listens on the client's port, so the connection is refused.",
            fix=f"Use port {port.whole} in the client's address.",
            evidence=[*seen, port],
        )
