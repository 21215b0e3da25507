"""The adapter holds modules that were trained in full.

PEFT lists them under `modules_to_save` in adapter_config.json. From 0.31, vLLM takes a classifier's head there.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup
from inspectors.diagnosis.examples.features import adapter, vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.versions import Span
from inspectors.runtimes.vllm.defaults import version

REFUSED = Message("vLLM only supports modules_to_save being", runtime="vllm")
CLASSIFIER_HEADS = {"classifier", "score"}


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.6.5"),
    fails_at=Stage.SERVING,
    examples=[
        Example(
            adapter(modules_to_save=["lm_head"]) + vllm("--enable-lora"),
            expect="The adapter has modules_to_save, which vLLM cannot load",
        ),
        Example(
            "ValueError: vLLM only supports modules_to_save being None.",
            expect="The adapter has modules_to_save, which vLLM cannot load",
        ),
        Example(adapter(modules_to_save=None) + vllm("--enable-lora"), expect=None),
        Example(adapter(modules_to_save=["score"]) + vllm("--enable-lora", "0.35.0"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    saved = [each.saved for each in setup.adapters if each.saved]
    if version(setup.facts) >= (0, 31, 0):
        saved = [each for each in saved if not set(each.text.split(", ")) <= CLASSIFIER_HEADS]
    if subject.confirmed or saved:
        yield error(
            certainty=LIKELY,
            title="The adapter has modules_to_save, which vLLM cannot load",
            explanation="Those modules, usually embed_tokens and lm_head, were trained in full. vLLM applies only "
            "low-rank weights.",
            fix="Retrain without modules_to_save, or merge it into the base model with PEFT's merge_and_unload(), and "
            "serve the merged model. Setting it to null by hand loses what those modules learned.",
            evidence=[*saved[:1]],
        )
