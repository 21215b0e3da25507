"""The installed transformers is newer than this release of the runtime can work with.

Old releases set no upper bound on it, so a fresh install of one takes a transformers that came out long after. For the
clashes that are known with vLLM, the fix names the version to pin, and a package list shows them before the launch.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.packages import listed_package, listed_within, package_list_applies
from inspectors.diagnosis.folding import errors_before
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.symptom import Symptom, detail
from inspectors.facts.versions import Span

TOKENIZER_ATTRIBUTE_GONE = Message(Wording("has no attribute all_special_tokens_extended", not_warning=True))
AIMV2_TAKEN = Message(Wording("'aimv2' is already used by a Transformers config", not_warning=True))
CONFIG_NAME_TAKEN = Message(
    Wording("'{kind:word}' is already used by a Transformers config", generic=True),
    Wording(
        " is already used by a Transformers model",
        pattern=r"\.(?P<kind>\w+)'>' is already used by a Transformers model",
        generic=True,
    ),
)


@rule(
    Scope.DEPLOYMENT,
    supersedes=["package-requirement-not-met", "imported-name-missing"],
    examples=[
        Example(
            "ValueError: 'ovis' is already used by a Transformers config, pick another name.",
            expect="the version that this release pins",
        ),
        Example(
            "ValueError: '<class 'sglang.srt.configs.NewConfig'>' is already used by a Transformers model.",
            expect="too new for SGLang",
        ),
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
        Example("ValueError: 'ovis' is already used by another plugin, pick another name.", expect=None),
        Example("vllm==0.10.0\ntransformers==4.55.0\n", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/pull/29686", "https://github.com/HabanaAI/vllm-fork/pull/1663"],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    if seen := stopped_by(subject, TOKENIZER_ATTRIBUTE_GONE, AIMV2_TAKEN):
        yield _known_clash(subject, seen, is_aimv2=seen[0].message is AIMV2_TAKEN)
    elif seen := stopped_by(subject, CONFIG_NAME_TAKEN):
        yield error(
            title=f"The installed transformers version is too new for {subject.runtime}",
            explanation=f"Both register a config named {detail(seen, 'kind')}.",
            fix="Upgrade the runtime, or downgrade transformers to the version that this release pins.",
            evidence=[*seen, subject.facts.version_fact],
            folds=errors_before(seen[0], subject.deployment.symptoms),
        )
    elif not package_list_applies(subject):
        return
    elif listed_within(subject, "vllm", Span("0.9", "0.10")) and listed_within(subject, "transformers", Span("4.54")):
        yield _known_clash(subject, [], is_aimv2=True)
    elif listed_within(subject, "vllm", Span("0.4", "0.11.1")) and listed_within(subject, "transformers", Span("5.0")):
        yield _known_clash(subject, [], is_aimv2=False)


def _known_clash(subject: Subject, seen: list[Symptom], is_aimv2: bool) -> Problem:
    if is_aimv2:
        first_bad, change = "4.54", "added a config named aimv2, which this release registers too"
    else:
        first_bad, change = "5.0", "removed tokenizer attributes that this release uses"
    installed, vllm = listed_within(subject, "transformers", Span(first_bad)), listed_package(subject, "vllm")
    name = f"transformers {installed.version}" if installed else "The installed transformers"
    return error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"{name} is too new for {subject.runtime}",
        explanation=f"transformers {first_bad} {change}, so the two versions are incompatible.",
        fix=f'Downgrade it with pip install "transformers<{first_bad}", or upgrade the runtime.',
        evidence=[*seen, *(each.evidence for each in (installed, vllm) if each)],
    )
