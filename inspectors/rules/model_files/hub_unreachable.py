"""The model is not in the local cache, and cannot be downloaded.

The machine has no route to the Hub, a proxy is in the way, the Hub limits the rate, or offline mode is on. If the
weights were then read from the cache, the attempts only delayed the start.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, is_outlived, model_name, named_model, wrapped
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, error, info, rule
from inspectors.diagnosis.symptoms.model_files import HUB_CERTIFICATE, HUB_OFFLINE, HUB_RATE_LIMIT, HUB_UNREACHABLE
from inspectors.facts.symptom import Sign

_POOL = "requests.exceptions.ConnectionError: HTTPSConnectionPool(host='huggingface.co', port=443): "
_CAUSES = {
    HUB_OFFLINE: (
        "Offline mode is on, and the model is not in the local cache",
        "Point HF_HOME at the cache that holds it, or unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE for one download.",
    ),
    HUB_CERTIFICATE: (
        "The download fails because Hugging Face's SSL certificate cannot be verified, as behind a company proxy",
        "Point REQUESTS_CA_BUNDLE and SSL_CERT_FILE at a bundle that holds the proxy's certificate authority.",
    ),
    HUB_RATE_LIMIT: (
        "Hugging Face is rate limiting this address (429 Too Many Requests)",
        "Set HF_TOKEN, which raises the limit, and share one cache between replicas.",
    ),
    HUB_UNREACHABLE: (
        "The server cannot connect to Hugging Face over the network to download the model",
        "Check DNS and the firewall from where the server runs, and set HTTPS_PROXY, or HF_ENDPOINT for a mirror.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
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
        Example(
            _POOL + "Read timed out.\nINFO:     Application startup complete.",
            expect="Check DNS and the firewall from where the server runs",
        ),
        Example("ConnectionError: HTTPConnectionPool(host='localhost', port=8000): Max retries exceeded", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    seen = subject.symptoms(*_CAUSES)
    if not seen:
        return
    if not (stopped := [each for each in seen if not is_outlived(subject, each)]):
        yield info(
            certainty=LIKELY,
            title="Hugging Face could not be reached, and the cached model was used",
            explanation="Each attempt to look for newer files delays the start.",
            fix="Set HF_HUB_OFFLINE=1.",
            evidence=seen,
            folds=[each for each in wrapped(subject, seen) if each.sign is Sign.ERROR],
        )
        return
    sign = next(sign for sign in _CAUSES if any(each.sign is sign for each in stopped))
    title, fix = _CAUSES[sign]
    if sign is HUB_UNREACHABLE and detail(stopped, "xet") is not None:
        fix = "Set HF_HUB_DISABLE_XET=1 and HF_HUB_ENABLE_HF_TRANSFER=0, to download over plain HTTPS."
    yield error(
        title=title,
        explanation=f"The files of {model_name(subject, [])} are not all in the cache that the server sees, so it has "
        "to download them.",
        fix=f"{fix} Or download the model elsewhere, mount it, and give its local path with HF_HUB_OFFLINE=1.",
        evidence=[*sorted(seen, key=lambda each: each.sign is not sign), named_model(subject)],
        folds=wrapped(subject, stopped),
    )
