"""The model is not in the local cache, and cannot be downloaded.

The machine has no route to the Hub, a proxy is in the way, the Hub limits the rate, or offline mode is on.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import failed_lookups, model_name, named_model
from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.model_files import (
    FAST_DOWNLOAD_FAILED,
    HUB_CERTIFICATE,
    HUB_ERRORS,
    HUB_OFFLINE,
    HUB_RATE_LIMIT,
)

_POOL = "requests.exceptions.ConnectionError: HTTPSConnectionPool(host='huggingface.co', port=443): "


def _title_and_fix(message: Message) -> tuple[str, str]:
    if message is HUB_OFFLINE:
        return (
            "Offline mode is on, and the model is not in the local cache",
            "Point HF_HOME at the cache that holds it, or unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE for one "
            "download.",
        )
    if message is HUB_CERTIFICATE:
        return (
            "The download fails because Hugging Face's SSL certificate cannot be verified, as behind a company proxy",
            "Point REQUESTS_CA_BUNDLE and SSL_CERT_FILE at a bundle that holds the proxy's certificate authority.",
        )
    if message is HUB_RATE_LIMIT:
        return (
            "Hugging Face is rate limiting this address (429 Too Many Requests)",
            "Set HF_TOKEN, which raises the limit, and share one cache between replicas.",
        )
    title = "The server cannot connect to Hugging Face over the network to download the model"
    if message is FAST_DOWNLOAD_FAILED:
        return title, "Set HF_HUB_DISABLE_XET=1 and HF_HUB_ENABLE_HF_TRANSFER=0, to download over plain HTTPS."
    return (
        title,
        "Check DNS and the firewall from where the server runs, and set HTTPS_PROXY, or HF_ENDPOINT for a mirror.",
    )


@rule(
    Scope.DEPLOYMENT,
    supersedes=["model-type-unknown", "model-folder-incomplete", "tokenizer-not-loaded"],
    examples=[
        Example(
            "OSError: [Errno 101] Network is unreachable\n" + _POOL + "Max retries exceeded with url: /org/model",
            expect="Check DNS and the firewall from where the server runs",
        ),
        Example(
            _POOL
            + "Max retries exceeded (Caused by SSLError(SSLCertVerificationError(1, '[SSL: CERTIFICATE_VERIFY_FAILED]",
            expect="The download fails because Hugging Face's SSL certificate cannot be",
        ),
        Example(
            "HfHubHTTPError: 429 Client Error: Too Many Requests for url: https://huggingface.co/api/models/org/model",
            expect="Hugging Face is rate limiting this address (429 Too Many Requests)",
        ),
        Example(
            "LocalEntryNotFoundError: Cannot find the requested files in the disk cache and outgoing traffic has been "
            "disabled.",
            expect="Offline mode is on, and the model is not in the local cache",
        ),
        Example(
            "RuntimeError: Data processing error: CAS service error : Reqwest Error",
            expect="Set HF_HUB_DISABLE_XET=1 and HF_HUB_ENABLE_HF_TRANSFER=0",
        ),
        Example("ConnectionError: HTTPConnectionPool(host='localhost', port=8000): Max retries exceeded", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    if not (message := next((each for each in HUB_ERRORS if failed_lookups(subject, each)), None)):
        return
    title, fix = _title_and_fix(message)
    lines = sorted(subject.symptoms(*HUB_ERRORS), key=lambda line: line.message is not message)
    yield error(
        title=title,
        explanation=f"The files of {model_name(subject, [])} are not all in the cache that the server sees, so it has "
        "to download them.",
        fix=f"{fix} Or download the model elsewhere, mount it, and give its local path with HF_HUB_OFFLINE=1.",
        evidence=[*lines, named_model(subject)],
        folds=earlier_errors(subject, failed_lookups(subject, *HUB_ERRORS)),
    )
