"""The model is not in the local cache, and cannot be downloaded.

The machine has no route to the Hub, a proxy is in the way, the Hub limits the rate, or offline mode is on. If the
weights were then read from the cache, the attempts only delayed the start.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, is_outlived, model_name, named_model, wrapped
from inspectors.diagnosis.rule import CERTAIN, ERROR, INFO, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.model_files import FileSign

_POOL = "requests.exceptions.ConnectionError: HTTPSConnectionPool(host='huggingface.co', port=443): "
_CAUSES = {
    FileSign.HUB_OFFLINE: (
        "Offline mode is on, and the model is not in the local cache",
        "Point HF_HOME at the cache that holds it, or unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE for one download.",
    ),
    FileSign.HUB_CERTIFICATE: (
        "The download fails because Hugging Face's SSL certificate cannot be verified, as behind a company proxy",
        "Point REQUESTS_CA_BUNDLE and SSL_CERT_FILE at a bundle that holds the proxy's certificate authority.",
    ),
    FileSign.HUB_RATE_LIMIT: (
        "Hugging Face is rate limiting this address (429 Too Many Requests)",
        "Set HF_TOKEN, which raises the limit, and share one cache between replicas.",
    ),
    FileSign.HUB_UNREACHABLE: (
        "The server cannot connect to Hugging Face over the network to download the model",
        "Check DNS and the firewall from where the server runs, and set HTTPS_PROXY, or HF_ENDPOINT for a mirror.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "OSError: [Errno 101] Network is unreachable\n" + _POOL + "Max retries exceeded with url: /org/model",
        _POOL
        + "Max retries exceeded (Caused by SSLError(SSLCertVerificationError(1, '[SSL: CERTIFICATE_VERIFY_FAILED]",
        "HfHubHTTPError: 429 Client Error: Too Many Requests for url: https://huggingface.co/api/models/org/model",
        "LocalEntryNotFoundError: Cannot find the requested files in the disk cache and outgoing traffic has been "
        "disabled.",
        "RuntimeError: Data processing error: CAS service error : Reqwest Error",
        _POOL + "Read timed out.\nINFO:     Application startup complete.",
    ],
    silent=["ConnectionError: HTTPConnectionPool(host='localhost', port=8000): Max retries exceeded"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    seen = subject.symptoms(*_CAUSES)
    if not seen:
        return
    if not (stopped := [each for each in seen if not is_outlived(subject, each)]):
        yield Alarm(
            INFO,
            LIKELY,
            "Hugging Face could not be reached, and the cached model was used",
            "Each attempt to look for newer files delays the start.",
            "Set HF_HUB_OFFLINE=1.",
            seen,
            folds=[each for each in wrapped(subject, seen) if each.sign is Sign.ERROR],
        )
        return
    sign = next(sign for sign in _CAUSES if any(each.sign is sign for each in stopped))
    title, fix = _CAUSES[sign]
    if sign is FileSign.HUB_UNREACHABLE and detail(stopped, "xet") is not None:
        fix = "Set HF_HUB_DISABLE_XET=1 and HF_HUB_ENABLE_HF_TRANSFER=0, to download over plain HTTPS."
    yield Alarm(
        ERROR,
        CERTAIN,
        title,
        f"The files of {model_name(subject, [])} are not all in the cache that the server sees, so it has to download "
        "them.",
        f"{fix} Or download the model elsewhere, mount it, and give its local path with HF_HUB_OFFLINE=1.",
        [*sorted(seen, key=lambda each: each.sign is not sign), named_model(subject)],
        folds=wrapped(subject, stopped),
    )
