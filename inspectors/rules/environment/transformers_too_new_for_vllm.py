"""The installed transformers is too new for this release of vLLM.

vLLM sets no upper bound on it, so an old release that is installed today gets a transformers that it cannot start with.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.packages import listed_package, listed_within, package_list_applies
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.versions import Span

TOKENIZER_ATTRIBUTE_GONE = Message(Wording("has no attribute all_special_tokens_extended", not_warning=True))
CONFIG_NAME_TAKEN = Message(Wording("'aimv2' is already used by a Transformers config", not_warning=True))


@rule(
    Scope.DEPLOYMENT,
    supersedes=["package-requirement-not-met", "imported-name-missing"],
    examples=[
        Example(
            "AttributeError: Qwen2Tokenizer has no attribute all_special_tokens_extended", expect="transformers<5.0"
        ),
        Example(
            "ValueError: 'aimv2' is already used by a Transformers config, pick another name.",
            expect="transformers<4.54",
        ),
        Example("vllm==0.8.5\ntransformers==5.0.0\n", expect="transformers<5.0"),
        Example("vllm==0.9.1\ntransformers==4.55.0\n", expect="transformers 4.55.0 is too new for vLLM 0.9.1"),
        Example("vllm==0.9.1\ntransformers==4.53.2\n", expect=None),
        Example("vllm==0.10.0\ntransformers==4.55.0\n", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/pull/29686", "https://github.com/HabanaAI/vllm-fork/pull/1663"],
)
def check(subject: Subject) -> Iterator[Problem]:
    seen = stopped_by(subject, TOKENIZER_ATTRIBUTE_GONE, CONFIG_NAME_TAKEN)
    if seen:
        message = seen[0].message
    elif not package_list_applies(subject):
        return
    elif listed_within(subject, "vllm", Span("0.9", "0.10")) and listed_within(subject, "transformers", Span("4.54")):
        message = CONFIG_NAME_TAKEN
    elif listed_within(subject, "vllm", Span("0.4", "0.11.1")) and listed_within(subject, "transformers", Span("5.0")):
        message = TOKENIZER_ATTRIBUTE_GONE
    else:
        return
    if message is CONFIG_NAME_TAKEN:
        first_bad, change = "4.54", "added a config named aimv2, which this release registers too"
    else:
        first_bad, change = "5.0", "removed tokenizer attributes that this release uses"
    installed, vllm = listed_within(subject, "transformers", Span(first_bad)), listed_package(subject, "vllm")
    name = f"transformers {installed.version}" if installed else "The installed transformers"
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"{name} is too new for {subject.runtime}",
        explanation=f"transformers {first_bad} {change}, so the two versions are incompatible.",
        fix=f'Downgrade it with pip install "transformers<{first_bad}", or upgrade the runtime.',
        evidence=[*seen, *(each.evidence for each in (installed, vllm) if each)],
    )
