"""A client speaks the wrong protocol for its port, or cannot reach the server.

By default Triton serves HTTP on 8000, gRPC on 8001 and metrics on 8002. A failed connection has many causes, so it
is only a warning, and comes after any error that explains it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import client_error
from inspectors.diagnosis.rule import POSSIBLE, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.vocabulary import AnySign

_ADVICE: dict[AnySign, Advice] = {
    ClientSign.HTTP_TO_GRPC: Advice(
        "An HTTP client is calling a gRPC port",
        "Triton serves HTTP on port 8000 and gRPC on 8001.",
        "Send HTTP to port 8000, or to the host port that is mapped to it. For 8001, use tritonclient.grpc.",
    ),
    ClientSign.GRPC_TO_HTTP: Advice(
        "A gRPC client is calling an HTTP/1 port",
        "Triton serves HTTP on port 8000 and gRPC on 8001. A proxy in between has to speak HTTP/2.",
        "Connect to port 8001, or to the host port that is mapped to it; for a TLS proxy, pass ssl=True. For 8000, "
        "use tritonclient.http.",
    ),
    ClientSign.SCHEME_IN_URL: Advice(
        "The client's url begins with http:// or https://",
        "tritonclient takes only a host and a port.",
        'Remove the scheme, as in url="localhost:8000", and pass ssl=True for TLS.',
    ),
    ClientSign.TLS_TO_PLAIN: Advice(
        "The client uses TLS, but the port does not",
        "Triton's gRPC port is plain unless it is started with --grpc-use-ssl.",
        "Pass ssl=False, or start the server with --grpc-use-ssl, a certificate and a key.",
    ),
    ClientSign.CLIENT_SHARED: Advice(
        "One gevent-based client, such as tritonclient.http, is used from several threads",
        "Its connections belong to the thread that made them.",
        "Create one InferenceServerClient in each thread, or use tritonclient.grpc.",
    ),
}
_UNREACHED: dict[AnySign, Advice] = {
    ClientSign.NO_CONNECTION: Advice(
        ("The gRPC client cannot connect to {address}", "The gRPC client cannot connect to the server"),
        "Nothing there answers gRPC. It is often the HTTP port, or a server that has not finished starting.",
        "Use the gRPC port, 8001, and publish it with -p 8001:8001. From another container use the server's name, "
        "not localhost, and unset http_proxy.",
    )
}
_LAUNCH = "tritonserver --model-repository=/models{}\ncurl localhost:8001/v2/models/ranker/infer\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "curl: (1) Received HTTP/0.9 when not allowed",
        _LAUNCH.format(""),
        client_error(
            "[StatusCode.UNAVAILABLE] failed to connect to all addresses; Trying to connect an http1.x server"
        ),
        client_error("[StatusCode.UNAVAILABLE] failed to connect to all addresses"),
        client_error("url should not include the scheme"),
    ],
    silent=[_LAUNCH.format(" --http-port=8001 --grpc-port=8003")],
    sources=["https://github.com/isarsoft/yolov4-triton-tensorrt/issues/15"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    yield from advise(subject, _ADVICE, at_load=False)
    for alarm in advise(subject, _UNREACHED, at_load=False):
        yield alarm._replace(severity=WARNING, certainty=POSSIBLE)
