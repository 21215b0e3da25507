"""The draft model of speculative decoding has another vocabulary size than the target.

The two models' probabilities are compared token by token. Sizes come from each model's config.json, or from its name
when it is a well-known model.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, whole
from inspectors.diagnosis.context.speculation import whole_draft_model
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Quoted, Subject, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

SIZES_DIFFER = Message("Target model vocab_size={target}. Draft model vocab_size={draft}", runtime="vllm")
BARE_ASSERTION = Message("assert all(vocab_sizes[0] == vocab_size", runtime="vllm")
TAKES_NO_DRAFT_MODEL = {"vllm": Span("0.10", "0.15")}


@rule(
    runtimes=["vllm"],
    confirmed_by=[SIZES_DIFFER, BARE_ASSERTION],
    examples=[
        Example(
            "vllm serve Qwen/Qwen2.5-7B-Instruct --speculative-config.model Qwen/Qwen2.5-0.5B-Instruct",
            expect="The draft model's vocab_size is 151936",
        ),
        Example(
            {
                "go.sh": vllm("--speculative-config.model /m/small", model="/m/big"),
                "big/config.json": model_config(),
                "small/config.json": model_config(num_hidden_layers=4, vocab_size=32064),
            },
            expect="is 32064, and the target model's is 32000",
        ),
        Example(
            "ValueError: Target model vocab_size=152064. Draft model vocab_size=151936.",
            expect="The draft model's vocab_size is 151936, and the target model's is 152064",
        ),
        Example(
            "    assert all(vocab_sizes[0] == vocab_size for vocab_size in vocab_sizes)\nAssertionError\n",
            expect="The draft model and the target model have different vocabulary sizes",
        ),
        Example(
            "vllm serve Qwen/Qwen2.5-3B-Instruct --speculative-config.model Qwen/Qwen2.5-0.5B-Instruct", expect=None
        ),
        Example("vllm serve Qwen/Qwen2.5-7B-Instruct --speculative-config.model org/small", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/5203", "https://github.com/vllm-project/vllm/issues/10913"],
)
def check(subject: Subject) -> Iterator[Problem]:
    sizes = _differing_sizes(subject)
    draft, target = [each.text for each in sizes] or (subject.field("draft"), subject.field("target"))
    if draft and target:
        yield error(
            certainty=LIKELY,
            title=f"The draft model's vocab_size is {draft}, and the target model's is {target}",
            explanation="Speculative decoding needs both vocabularies to be of one size. Models of one family can "
            "differ by padding.",
            fix=f"Use a draft model with a vocab_size of {target}, or pad its embeddings to that if the tokenizer is "
            "the same. The ngram method needs no draft model.",
            evidence=sizes,
        )
    elif subject.confirmed:
        yield error(
            title="The draft model and the target model have different vocabulary sizes",
            explanation="Speculative decoding needs the same vocab_size in both. Models of one family can differ by "
            "padding: Qwen2.5 has 151,936 up to 3B, and 152,064 from 7B.",
            fix="Use a draft model with the target's vocab_size, or pad its embeddings if the tokenizer is the same. "
            "The ngram method needs no draft model.",
            evidence=[],
        )


def _differing_sizes(subject: Subject) -> list[Quoted]:
    """The draft's and the target's, or nothing."""
    setup = Setup.of(subject)
    if subject.has(TAKES_NO_DRAFT_MODEL) or setup.given("speculative_config.use_heterogeneous_vocab"):
        return []
    draft = next(setup.sizes_of(whole_draft_model(setup), Key.VOCAB, "vocab_size"), None)
    target = next(setup.sizes_of(setup.facts.get(Key.MODEL_PATH, Standing.CONFIGURED), Key.VOCAB, "vocab_size"), None)
    return [draft, target] if draft and target and whole(draft) != whole(target) else []
