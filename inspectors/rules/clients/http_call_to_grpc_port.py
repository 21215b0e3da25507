"""An HTTP client calls the gRPC port.

By default Triton serves HTTP on 8000, gRPC on 8001 and metrics on 8002.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Stage,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.fact import Evidence
from inspectors.facts.settings import Origin
from inspectors.facts.topics.clients import ModelCall
from inspectors.facts.topics.containers import Container
from inspectors.runtimes.reading import Kind

HTTP_TO_GRPC = Message(
    "Received HTTP/0.9 when not allowed",
    Wording("HTTPParseError", then=r"\W{1,5}(?:Expected HTTP/|invalid constant string)"),
    Wording("BadStatusLine", then=r"\W{1,5}\\+x00\\+x00"),
)


def _calls_to_grpc_port(subject: Subject) -> list[Evidence]:
    """Port 8001 is known to be gRPC's only from a launch that moves no port."""
    is_moved = subject.settings.get("http_port grpc_port", Origin.LAUNCH)
    is_mapped = any(container.ports for container in subject.records(Container))
    if is_moved or is_mapped or not subject.runs("triton") or Kind.LAUNCH not in subject.deployment.kinds:
        return []
    return [call.evidence for call in subject.records(ModelCall) if call.port == 8001]


_LAUNCH = "tritonserver --model-repository=/models{}\ncurl localhost:8001/v2/models/ranker/infer\n"


@rule(
    Scope.DEPLOYMENT,
    fails_at=Stage.REQUEST,
    examples=[
        Example("curl: (1) Received HTTP/0.9 when not allowed", expect="An HTTP client is calling a gRPC port"),
        Example(_LAUNCH.format(""), expect="An HTTP client is calling a gRPC port"),
        Example(_LAUNCH.format(" --http-port=8001 --grpc-port=8003"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    lines, calls = subject.symptoms(HTTP_TO_GRPC), _calls_to_grpc_port(subject)
    if lines or calls:
        yield error(
            certainty=CERTAIN if lines else LIKELY,
            title="An HTTP client is calling a gRPC port",
            explanation="Triton serves HTTP on port 8000 and gRPC on 8001.",
            fix="Send HTTP to port 8000, or to the host port that is mapped to it. For 8001, use tritonclient.grpc.",
            evidence=[*lines, *calls],
        )
