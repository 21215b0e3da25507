"""vLLM: features that exclude each other, speculative decoding and structured output."""

from inspectors.diagnosis.context.setup import Setup, outside, text_of, whole
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.features import FeatureSign, Item
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Setup]

_HEADS = ("eagle", "medusa", "mtp", "ngram", "suffix", "specul", "accelerator", "dflash", "dspark", "assistant")


def _draft_model(s: Setup) -> Item | None:
    """A whole model, as against extra heads or an n-gram look-up."""
    model, method = s.given("speculative_config.model speculative_model"), s.given("speculative_config.method")
    if not model or outside(method, "draft_model"):
        return None
    return model if method or not any(word in text_of(model).lower() for word in _HEADS) else None


def _vocabularies(s: Setup) -> Found | None:
    if s.given("speculative_config.use_heterogeneous_vocab"):
        return None
    draft = next(s.sizes_of(_draft_model(s), Key.VOCAB, "vocab_size"), None)
    target = next(s.sizes_of(s.facts.get(Key.MODEL_PATH, Standing.CONFIGURED), Key.VOCAB, "vocab_size"), None)
    return {"draft": draft if whole(draft) != whole(target) else None, "target": target}


_DRAFTS = (
    Row(
        FeatureSign.DRAFT_VOCABULARY,
        "The draft model's vocab_size is {draft}, and the target model's is {target}",
        "Speculative decoding needs both vocabularies to be of one size. Models of one family can differ by padding.",
        "Use a draft model with a vocab_size of {target}, or pad its embeddings to that if the tokenizer is the same. "
        "The ngram method needs no draft model.",
        "Target model vocab_size={target}. Draft model vocab_size={draft}",
        lambda s: None if Span("0.10", "0.15").covers(s.facts.releases) else _vocabularies(s),
    ),
    Row(
        FeatureSign.DRAFT_VOCABULARY,
        "The draft model and the target model have different vocabulary sizes",
        "Speculative decoding needs the same vocab_size in both. Models of one family can differ by padding: Qwen2.5 "
        "has 151,936 up to 3B, and 152,064 from 7B.",
        "Use a draft model with the target's vocab_size, or pad its embeddings if the tokenizer is the same. The ngram "
        "method needs no draft model.",
        "assert all(vocab_sizes[0] == vocab_size",
    ),
)


TOPIC = topic_of(
    (*_DRAFTS,),
    Setup,
)
