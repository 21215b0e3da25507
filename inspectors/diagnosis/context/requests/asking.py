"""What the rules about requests and output have in common."""

import re
from collections.abc import Sequence

from inspectors.diagnosis.rule import ERROR, WARNING, Subject
from inspectors.diagnosis.symptoms.general import PROMPT_TOO_LONG
from inspectors.facts.fact import Fact, Standing
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.requests import Api, Call, Request, RequestSign, Tokenizer
from inspectors.facts.vocabulary import AnyKey

ROUTES = ("/v1/chat/completions", "/v1/completions")
LONGEST_TRACEBACK = 150
OUTPUT_LIMITS = "max_completion_tokens max_tokens max_new_tokens max_generate_length"

_OPEN_ENDED = r"\$[@*]|\$\{?(?:@|\w*(?:ARG|FLAG|OPT|EXTRA))|\.\.\.|…$"
_CHAT_NAME = r"(?i)instruct|chat|[-_]it\b"


def requests(subject: Subject) -> list[Request]:
    """With several servers, nothing says which one a request is for."""
    return [] if subject.deployment.peers or subject.deployment.engines[1:] else subject.records(Request)


def calls(subject: Subject) -> list[Call]:
    return [] if subject.deployment.peers else subject.records(Call)


def call_of(subject: Subject, request: Request) -> Call | None:
    """A client's address is written once, above all its calls, so the nearest end decides."""
    return min((call for call in calls(subject) if call.sends(request)), key=lambda call: call.last_line, default=None)


def openai_requests(subject: Subject) -> list[Request]:
    """Those that the runtime's own OpenAI server answers."""
    own = (request for request in requests(subject) if request.api in (Api.CHAT, Api.COMPLETION))
    return [] if subject.deployment.host else list(own)


def tokenizers(subject: Subject) -> list[Tokenizer]:
    """The fullest first. Those of several models cannot be told apart."""
    found = subject.records(Tokenizer)
    if len({each.end.value for each in found if each.end and each.ids}) > 1:
        return []
    return sorted(found, key=lambda each: (not each.is_template_file, not each.template, not each.ids))


def whole_launch(subject: Subject) -> Fact | None:
    """The launch command, if a flag that it lacks is surely not set."""
    launch = subject.facts.get(Key.SETTINGS_FILE, Standing.CONFIGURED)
    if not launch or subject.deployment.host:
        return None
    return None if re.search(_OPEN_ENDED, launch.evidence.text) else launch


def is_unset(subject: Subject, key: AnyKey) -> bool:
    return not subject.facts.value(key) and bool(whole_launch(subject) or subject.settings.of(Origin.LOGGED))


def flag(subject: Subject, key: AnyKey, usual: str) -> str:
    """`usual` is for a client's error that does not say which runtime it is from."""
    return subject.spell(key) if subject.can_spell(key) else usual


def model_names(subject: Subject) -> str:
    """All that the model is called, in lower case."""
    logged = subject.settings.get("model_tag", Origin.LOGGED) or subject.settings.get("model", Origin.LOGGED)
    given = [*map(str, subject.facts.all(Key.MODEL_PATH)), *([logged.text] if logged else [])]
    paths = [path.rstrip("/").split("/")[-2:] for path in given]
    folders = [fact.evidence.source.split("/")[-2:-1] for fact in subject.facts.all(Key.LAYERS) if fact.standing.stated]
    return " ".join(part for parts in (*paths, *folders) for part in parts).lower()


def is_named_for_chat(subject: Subject) -> bool:
    return bool(re.search(_CHAT_NAME, model_names(subject)))


def fewest_tokens(request: Request) -> int:
    """No usual tokenizer joins two words, and few put more than three Chinese characters in a token."""
    if told := request.field("prompt_tokens"):
        return told.whole or 0
    if (ids := request.field("prompt input_ids")) and isinstance(ids.value, list):
        return sum(isinstance(item, int) for item in ids.value)
    return len(re.findall(r"[A-Za-z]+|\d+|[\u4e00-\u9fff]{3}", request.prompt))


def number(symptom: Symptom, *names: str) -> int | None:
    text = next((symptom.details[name] for name in names if name in symptom.details), "")
    return int(text[:18]) if text.isdecimal() else None


def weight(subject: Subject, seen: Sequence[Symptom]) -> Severity:
    """A refused request is not the verdict on a log that goes on to a failure of the server itself."""
    if not (logged := [symptom for symptom in seen if symptom.logged]):
        return ERROR
    last = logged[-1]

    def is_worse(other: Symptom) -> bool:
        distance = (other.evidence.line or 0) - (last.evidence.line or 0)
        if other.evidence.source != last.evidence.source or distance <= 0 or not other.sign.fails:
            return False
        if other.sign is Sign.ERROR:  # repeats of the refusal are only counted, so the last one's line is unknown
            return distance > LONGEST_TRACEBACK and last.count == 1
        return other.sign not in (Sign.FOLLOW_ON, PROMPT_TOO_LONG) and not isinstance(other.sign, RequestSign)

    return WARNING if any(map(is_worse, subject.deployment.symptoms)) else ERROR
