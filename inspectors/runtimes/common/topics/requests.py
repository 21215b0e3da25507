"""Any runtime: refusals in the words of Transformers, chat templates, web frameworks and clients."""

from inspectors.facts.symptom import Sign
from inspectors.facts.topics.requests import RequestNotice, RequestSign
from inspectors.readers.models.hugging_face.tokenizer import read_tokenizer
from inspectors.runtimes.signature import Signature, harmless
from inspectors.runtimes.topic import Topic

_NUMBER = r"-?\d+(?:\.\d+)?(?:e-?\d+)?"
_FIELD = r"""loc\\*['"]: ?[(\[]\\*['"]body\\*['"], ?\\*['"](?P<field>\w+)"""
_ROUTE = r'"(?:POST|GET) (?P<path>/\S{0,200}?(?:completions?|chat|generate(?:_stream)?)/?) HTTP/[\d.]+" '


def _raised(anchor: str, group: str) -> Signature:
    """A chat template's complaint, and not the template's own source."""
    return Signature(anchor, rf"\A(?!.*raise_exception\().*?(?P<{group}>{anchor})", RequestSign.ROLES_REFUSED)


def _range(anchor: str, fields: str) -> Signature:
    pattern = rf"\b(?P<field>{fields}) must be (?P<allowed>[^{{}}\n]{{1,60}}?), ?got (?P<value>{_NUMBER})"
    return Signature(anchor, pattern, RequestSign.VALUE_REFUSED)


_SIGNATURES = (
    Signature("tokenizer.chat_template is not set", sign=RequestSign.NO_CHAT_TEMPLATE),
    Signature("default chat template is no longer allowed", sign=RequestSign.NO_CHAT_TEMPLATE),
    _raised("roles must alternate", "alternate"),
    _raised("System role not supported", "system"),
    _raised("Only user and assistant roles are supported", "system"),
    _raised("System message must be at the beginning", "first"),
    _raised("No user query found in messages", "user"),
    _raised("Unexpected message role", "unknown"),
    Signature("Expected last role User or Tool", "(?P<last>Expected last role)", RequestSign.ROLES_REFUSED),
    Signature(
        "Unexpected role '",
        r"Unexpected role '(?P<role>\w+)' after role '(?P<after>\w+)'",
        RequestSign.ROLES_REFUSED,
    ),
    _range("temperature must be ", "temperature"),
    _range("top_p must be ", "top_p"),
    _range("top_k must be ", "top_k"),
    _range("min_p must be ", "min_p"),
    _range("_penalty must be ", r"\w+_penalty"),
    _range("_tokens must be ", "m(?:ax|in)_(?:new_)?tokens"),
    Signature(
        "Stream options can only be defined when",
        sign=RequestSign.VALUE_REFUSED,
        pattern=r"(?P<options>Stream options) can only",
    ),
    Signature(
        "Field required",
        rf"""type\\*['"]: ?\\*['"]missing\\*['"], ?\\*['"]{_FIELD}\\*['"][)\]]""",
        RequestSign.FIELD_MISSING,
    ),
    Signature("extra_forbidden", rf"extra_forbidden.{{1,12}}{_FIELD}", RequestSign.FIELD_UNKNOWN),
    Signature("JSON decode error", r"json_invalid|JSON decode error['\"\\]", RequestSign.BODY_NOT_JSON),
    Signature("Unsupported Media Type: Only", sign=RequestSign.BODY_NOT_LABELLED),
    Signature(
        "Input should be a valid dictionary or object",
        r"""body\\*['"],?[)\]].{1,30}Input should be a valid dictionary or object""",
        RequestSign.BODY_NOT_LABELLED,
    ),
    Signature('" 404', _ROUTE + "(?P<status>404)", RequestNotice.NO_ROUTE),
    Signature('" 405', _ROUTE + "(?P<status>405)", RequestNotice.NO_ROUTE),
    Signature('{"detail":"Not Found"}', sign=RequestNotice.NO_ROUTE),
    Signature('{"detail":"Method Not Allowed"}', "(?P<method>Method)", RequestNotice.NO_ROUTE),
    Signature("404 - {'detail': 'Not Found'}", sign=RequestSign.ROUTE_REFUSED),
    Signature('" 401 Unauthorized', r'"POST /v1/\S+ HTTP/[\d.]+" 401', RequestNotice.UNAUTHORISED),
    Signature("Unauthorized", r"""\{\s?['"]error['"]: ?['"]Unauthorized""", RequestSign.KEY_REFUSED),
    Signature("AuthenticationError: Error code: 401", sign=RequestSign.KEY_REFUSED),
    Signature("curl: (7) Failed ", r"connect to [\w.-]+(?: port |:)(?P<tried>\d{1,5})", RequestNotice.NOT_LISTENING),
    Signature("APITimeoutError", r"APITimeoutError(?::|\(['\"]) ?Request timed out", RequestSign.TIMED_OUT),
    Signature("504 Gateway Time", "(?P<proxy>504)", RequestSign.TIMED_OUT, broad=True),
    Signature("UnidentifiedImageError: ", sign=RequestSign.MEDIA_UNREADABLE),
    Signature("cannot identify image file <", sign=RequestSign.MEDIA_UNREADABLE),
    Signature("probability tensor contains either", sign=RequestSign.PROBABILITIES_NAN),
    Signature("Out of range float values are not JSON compliant", sign=RequestSign.PROBABILITIES_NAN),
    Signature("400 Client Error: Bad Request for url: http://", sign=Sign.FOLLOW_ON),
    Signature('{"object":"error","message":"', sign=Sign.ERROR),
    Signature('{"error":{"message":"', sign=Sign.ERROR),
    Signature('{"error":"', sign=Sign.ERROR),
    harmless(
        "Special tokens have been added in the vocabulary",
        "Transformers says this of every tokenizer with added tokens.",
    ),
    harmless(
        "You are using the default legacy behaviour of the",
        "A notice about the tokenizer's class. It does not stop a request.",
    ),
)

TOPIC = Topic(_SIGNATURES, read_json=read_tokenizer)
