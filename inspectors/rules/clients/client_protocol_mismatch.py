"""A client speaks the wrong protocol for its port, or cannot reach the server.

By default Triton serves HTTP on 8000, gRPC on 8001 and metrics on 8002. A failed connection has many causes, so it
is only a warning, and comes after any error that explains it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.repository import client_error
from inspectors.diagnosis.rule import POSSIBLE, WARNING, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.topics.clients import ClientSign
from inspectors.facts.vocabulary import AnySign

HTTP_TO_GRPC = Message(
    "Received HTTP/0.9 when not allowed",
    Wording("HTTPParseError", then=r"\W{1,5}(?:Expected HTTP/|invalid constant string)"),
    Wording("BadStatusLine", then=r"\W{1,5}\\+x00\\+x00"),
    sign=ClientSign.HTTP_TO_GRPC,
)
GRPC_TO_HTTP = Message(
    "Trying to connect an http1.x server",
    # Go's and Java's clients take the start of an HTTP/1 reply for a frame.
    "reading server preface: http2: frame too large",
    Wording("First received frame was not SETTINGS", pattern="SETTINGS.{0,40}48545450"),
    Wording(":8000: Socket closed", pattern="failed to connect to all addresses.{0,200}:8000: Socket closed"),
)
SCHEME_IN_URL = Message(
    "url should not include the scheme",
    Wording(
        "DNS resolution failed for http",
        pattern="(?:InferenceServerException|GRPC client failed).{0,60}DNS resolution failed for https?://",
    ),
    runtime="triton",
)
TLS_TO_PLAIN = Message(
    Wording(
        "Ssl handshake failed", pattern="(?:InferenceServerException|GRPC client failed).{0,300}WRONG_VERSION_NUMBER"
    ),
    runtime="triton",
)
NO_CONNECTION = Message(
    Wording(
        "failed to connect to all addresses",
        pattern=r"(?:InferenceServerException|GRPC client failed).{0,60}failed to connect to all addresses(?:; last "
        r"error: \w+: ipv\d:(?P<address>\S+): )?",
        generic=True,
    ),
    runtime="triton",
)
CLIENT_SHARED = Message("greenlet.error: cannot switch to a different thread")

_ADVICE: dict[AnySign, Advice] = {
    ClientSign.HTTP_TO_GRPC: Advice(
        "An HTTP client is calling a gRPC port",
        "Triton serves HTTP on port 8000 and gRPC on 8001.",
        "Send HTTP to port 8000, or to the host port that is mapped to it. For 8001, use tritonclient.grpc.",
    ),
    GRPC_TO_HTTP: Advice(
        "A gRPC client is calling an HTTP/1 port",
        "Triton serves HTTP on port 8000 and gRPC on 8001. A proxy in between has to speak HTTP/2.",
        "Connect to port 8001, or to the host port that is mapped to it; for a TLS proxy, pass ssl=True. For 8000, "
        "use tritonclient.http.",
    ),
    SCHEME_IN_URL: Advice(
        "The client's url begins with http:// or https://",
        "tritonclient takes only a host and a port.",
        'Remove the scheme, as in url="localhost:8000", and pass ssl=True for TLS.',
    ),
    TLS_TO_PLAIN: Advice(
        "The client uses TLS, but the port does not",
        "Triton's gRPC port is plain unless it is started with --grpc-use-ssl.",
        "Pass ssl=False, or start the server with --grpc-use-ssl, a certificate and a key.",
    ),
    CLIENT_SHARED: Advice(
        "One gevent-based client, such as tritonclient.http, is used from several threads",
        "Its connections belong to the thread that made them.",
        "Create one InferenceServerClient in each thread, or use tritonclient.grpc.",
    ),
}
_UNREACHED: dict[AnySign, Advice] = {
    NO_CONNECTION: Advice(
        ("The gRPC client cannot connect to {address}", "The gRPC client cannot connect to the server"),
        "Nothing there answers gRPC. It is often the HTTP port, or a server that has not finished starting.",
        "Use the gRPC port, 8001, and publish it with -p 8001:8001. From another container use the server's name, "
        "not localhost, and unset http_proxy.",
    )
}
_LAUNCH = "tritonserver --model-repository=/models{}\ncurl localhost:8001/v2/models/ranker/infer\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("curl: (1) Received HTTP/0.9 when not allowed", expect="An HTTP client is calling a gRPC port"),
        Example(_LAUNCH.format(""), expect="An HTTP client is calling a gRPC port"),
        Example(
            client_error(
                "[StatusCode.UNAVAILABLE] failed to connect to all addresses; Trying to connect an http1.x server"
            ),
            expect="A gRPC client is calling an HTTP/1 port",
        ),
        Example(
            client_error("[StatusCode.UNAVAILABLE] failed to connect to all addresses"),
            expect="The gRPC client cannot connect to the server",
        ),
        Example(
            client_error("url should not include the scheme"), expect="The client's url begins with http:// or https://"
        ),
        Example(_LAUNCH.format(" --http-port=8001 --grpc-port=8003"), expect=None),
    ],
    sources=["https://github.com/isarsoft/yolov4-triton-tensorrt/issues/15"],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE, at_load=False)
    for problem in advise(subject, _UNREACHED, at_load=False):
        yield problem._replace(severity=WARNING, certainty=POSSIBLE)
