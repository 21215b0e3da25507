"""One fault with a model's files is raised several times over, each library wrapping the error of the one below."""

from inspectors.diagnosis.rule import Subject
from inspectors.diagnosis.symptoms.model_files import (
    FILE_MISSING,
    GATED,
    HUB_CERTIFICATE,
    HUB_OFFLINE,
    HUB_RATE_LIMIT,
    HUB_UNREACHABLE,
    MODEL_NOT_FOUND,
    MODEL_TYPE_MISSING,
    MODEL_TYPE_UNKNOWN,
    NO_SUCH_PATH,
    NO_SUCH_REPO,
    TOKENIZER_MISSING,
    WEIGHTS_MISSING,
    WEIGHTS_READ,
)
from inspectors.facts.fact import Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.vocabulary import AnySign

BITSANDBYTES_TENSORS = r"absmax|quant_state|quant_map|\.SCB"
LONGEST_CHAIN = 150
"""How many lines before a cause the errors that it wraps may lie."""

_BY_DEPTH = (
    (GATED,),
    (NO_SUCH_REPO,),
    (NO_SUCH_PATH,),
    (HUB_OFFLINE, HUB_CERTIFICATE, HUB_RATE_LIMIT, HUB_UNREACHABLE),
    (MODEL_TYPE_UNKNOWN,),
    (FILE_MISSING, WEIGHTS_MISSING),
    (MODEL_NOT_FOUND, MODEL_TYPE_MISSING, TOKENIZER_MISSING),
)
"""A sign explains those of every later row."""


def is_outlived(subject: Subject, symptom: Symptom) -> bool:
    """The weights were read after it, so it was a look-up that the loader could do without."""
    loaded = [each.evidence for each in subject.symptoms(WEIGHTS_READ)]
    loaded += [each.evidence for each in subject.facts.in_effect(Key.ENGINE_BYTES)]
    here = symptom.evidence
    later = any(each.source == here.source and (each.line or 0) > (here.line or 0) for each in loaded)
    return symptom.survived or later


def fatal(subject: Subject, *signs: AnySign) -> list[Symptom]:
    return [each for each in subject.symptoms(*signs) if not each.survived]


def raised_at(subject: Subject, line: AnySign, error: str) -> list[Symptom]:
    """The first error after a traceback's source line, and that line, if the error holds these words."""
    for source in subject.symptoms(line):
        later = subject.deployment.symptoms[subject.deployment.symptoms.index(source) :]
        first = next((each for each in later if each.sign.fails), None)
        if first and first.sign is Sign.ERROR and error in first.evidence.text and not first.survived:
            return [first, source]
    return []


def wrapped(subject: Subject, seen: list[Symptom]) -> list[Symptom]:
    """The errors that are the same fault in other words."""
    if not seen:
        return []
    depth = next((index for index, signs in enumerate(_BY_DEPTH) if seen[0].sign in signs), len(_BY_DEPTH))
    first = seen[0].evidence
    vague = (
        each
        for each in subject.symptoms(Sign.ERROR)
        if each.evidence.source == first.source and 0 < (first.line or 0) - (each.evidence.line or 0) <= LONGEST_CHAIN
    )
    return [*subject.symptoms(*(sign for signs in _BY_DEPTH[depth + 1 :] for sign in signs)), *vague]


def detail(seen: list[Symptom], name: str) -> str | None:
    """An empty one counts, since a pattern may use an empty group as a mark."""
    return next((each.details[name] for each in seen if name in each.details), None)


def named_model(subject: Subject) -> Fact | None:
    fact = subject.facts.get(Key.MODEL_PATH, Standing.CONFIGURED)
    return fact if fact and isinstance(fact.value, str) and "$" not in fact.value else None


def model_name(subject: Subject, seen: list[Symptom]) -> str:
    name = detail(seen, "repo") or detail(seen, "path") or named_model(subject)
    return shorten(str(name), 140) if name else "the model"


def has_loaded(subject: Subject) -> bool:
    """The log shows that the model was read, so nothing about its files is foretold."""
    is_read = subject.symptoms(WEIGHTS_READ) or subject.facts.in_effect(Key.ENGINE_BYTES, Key.POOL_TOKENS)
    return bool(is_read) or subject.started
