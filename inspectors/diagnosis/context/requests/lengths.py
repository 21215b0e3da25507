"""Advice on a sequence that is longer than the server takes."""

from inspectors.diagnosis.context.requests.asking import whole_launch
from inspectors.diagnosis.rule import Subject
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

REFUSES_OUTPUT_ABOVE_CONTEXT = {"fastdeploy": Span(), "sglang": Span("0.4.3"), "vllm": Span()}
PROMPT_MUST_FIT_A_STEP = {"tensorrt-llm": Span("0.11")}


def longer_context(subject: Subject, limit: int | None, needed: int | None) -> str:
    """How the server could take `needed` tokens, as a sentence."""
    setting, trained = subject.spell(Key.MAX_SEQ_LEN), subject.job().sizing.context(subject.facts)
    size = f" to {needed:,} or more" if needed else ""
    if trained and limit and (trained <= limit or trained < (needed or 0)):
        return f"The model was trained for {trained:,} tokens, so raising {setting} past that needs RoPE scaling."
    if has_built_limits(subject):
        return f"Or rebuild the engine, raising {setting}{size}."
    room = f"the model allows {trained:,}" if trained else "the model's own context must allow it"
    return f"Or raise {setting}{size} and restart: {room}, and the KV cache must hold it."


def has_built_limits(subject: Subject) -> bool:
    return Key.MAX_INPUT_LEN in subject.facts or subject.facts.text(Key.BACKEND) == "engine"


def served_length(subject: Subject) -> int | None:
    """The max sequence length, but only when an input gives it, or gives the config that it follows from."""
    facts = subject.facts
    fact = facts.get(Key.MAX_SEQ_LEN)
    return facts.count(Key.MAX_SEQ_LEN) if fact and (fact.standing.stated or facts.stated(Key.CONTEXT)) else None


def is_unchunked(subject: Subject) -> bool:
    facts = subject.facts
    if subject.has(PROMPT_MUST_FIT_A_STEP) is False:
        return False
    return facts.flag(Key.CHUNKED_CONTEXT) is False or (
        Key.CHUNKED_CONTEXT not in facts and bool(whole_launch(subject))
    )


def longer_steps(subject: Subject, needed: int) -> str:
    chunking, step = subject.spell(Key.CHUNKED_CONTEXT), subject.spell(Key.MAX_BATCHED_TOKENS)
    if not has_built_limits(subject):
        return f"Turn on chunked prefill ({chunking}), or raise {step} to {needed:,} or more, which takes more memory."
    needs = "" if subject.facts.flag(Key.PAGED_FMHA) else ", which needs an engine built with --use_paged_context_fmha"
    return f"Turn on chunked context ({chunking}){needs}. Or rebuild, raising {step} to {needed:,} or more."
