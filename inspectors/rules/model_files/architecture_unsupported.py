"""This release of the runtime has no implementation of the model's architecture.

For vLLM, SGLang and FastDeploy this is foretold when a later release is known to have added it. vLLM and SGLang may
then run a plain text model through Transformers, more slowly, if the installed Transformers knows it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, has_loaded, wrapped
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.diagnosis.symptoms.model_files import ARCHITECTURE_UNKNOWN, MODEL_TYPE_UNKNOWN
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Sign
from inspectors.facts.versions import Span
from inspectors.runtimes.releases import releases_of

# name
RUN_THROUGH_TRANSFORMERS = Message(
    Wording(
        " implementation, falling back to Transformers",
        pattern=r"(?P<name>\w+) has no \w+ implementation, falling back",
    ),
    fails=False,
)
FALLS_BACK_ON_TRANSFORMERS = {"sglang": Span("0.4.7"), "vllm": Span("0.7.2")}

_GENERATIVE = ("ForCausalLM", "ForConditionalGeneration")
_OVERRIDES = ("hf_overrides", "json_model_override_args", "model_impl")
_QWEN3 = model_config(architectures=["Qwen3ForCausalLM"])


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _QWEN3 + "pip install vllm==0.6.3\nvllm serve ./model --port 8000",
            expect="The architecture Qwen3ForCausalLM is not supported by vLLM 0.6.3",
        ),
        Example(
            _QWEN3 + "pip install sglang==0.4.3\npython -m sglang.launch_server --model ./model",
            expect="The architecture Qwen3ForCausalLM is not supported by SGLang 0.4.3",
        ),
        Example(
            "ValueError: Model architectures ['NewForCausalLM'] are not supported for now. Supported architectures: "
            "['A']",
            expect="The architecture NewForCausalLM is not supported by the runtime",
        ),
        Example(
            "ValueError: Model architecture OldForCausalLM was supported in vLLM until v0.10.2, and is not supported "
            "anymore.",
            expect="The architecture OldForCausalLM is not supported by vLLM",
        ),
        Example(
            "ValueError: NewForCausalLM has no SGlang implementation and the Transformers implementation is not "
            "compatible with SGLang.",
            expect="The architecture NewForCausalLM is not supported by SGLang",
        ),
        Example(
            "WARNING NewForCausalLM has no vLLM implementation, falling back to Transformers implementation.\n"
            "TypeError: something is amiss",
            expect="The architecture NewForCausalLM is not supported by vLLM",
        ),
        Example(
            "ValueError: Unknown architecture for AutoModelForCausalLM: NewForCausalLM",
            expect="The architecture NewForCausalLM is not supported by TensorRT-LLM",
        ),
        Example(
            "ValueError: Model 'NewForCausalLM' is not registered!",
            expect="The architecture NewForCausalLM is not supported by FastDeploy",
        ),
        Example(_QWEN3 + "pip install vllm==0.8.5\nvllm serve ./model --port 8000", expect=None),
        Example(_QWEN3 + "vllm serve ./model --port 8000", expect=None),
        Example(
            model_config(architectures=["FromAPluginForCausalLM"])
            + "pip install vllm==0.8.5\nvllm serve ./model --port 1",
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    facts, seen = subject.facts, fatal(subject, ARCHITECTURE_UNKNOWN)
    declared, known = (
        facts.get(Key.ARCHITECTURE, Standing.DECLARED),
        releases_of(subject.deployment.runtime).architectures,
    )
    fallen = subject.symptoms(RUN_THROUGH_TRANSFORMERS)
    if (
        fallen
        and not seen
        and not has_loaded(subject)
        and any(not each.survived for each in subject.symptoms(Sign.ERROR))
    ):
        seen = fallen
    name = detail(seen, "name") or str(declared.value if declared else "")
    first = known.absence(name, facts.version).first
    overridden = any(each.name.startswith(_OVERRIDES) for each in subject.settings.of(Origin.LAUNCH))
    is_foreseen = first and known.has(name, facts.version) is False and name.endswith(_GENERATIVE) and not overridden
    if not seen and (not is_foreseen or has_loaded(subject) or subject.symptoms(MODEL_TYPE_UNKNOWN)):
        return
    is_plain = name.endswith("ForCausalLM") and not facts.count(Key.EXPERTS) and Key.STATE_KIND not in facts
    may_run = not seen and is_plain and subject.has(FALLS_BACK_ON_TRANSFORMERS)
    if last := detail(seen, "last"):
        fix = f"It was removed: go back to {last}, or use another model."
    elif plugin := detail(seen, "plugin"):
        fix = f"Install its plugin, from {plugin}."
    elif first:
        fix = f"Upgrade the runtime or its image to {first} or later, which has it."
    else:
        fix = (
            "Upgrade to a release that lists it among its supported models. If a fine-tuning tool wrote this name, "
            "restore `architectures` in config.json from the base model."
        )
    yield Problem(
        severity=WARNING if may_run else ERROR,
        certainty=CERTAIN if seen and seen != fallen else LIKELY,
        title=f"The architecture {name} is not supported by {subject.runtime}"
        + ", which is too old for it" * bool(first),
        explanation="Each architecture needs model code in the runtime's own version."
        + " It falls back on Transformers, which is slower and must itself be new enough." * bool(may_run),
        fix=fix,
        evidence=[*seen, declared, facts.version_fact],
        folds=wrapped(subject, seen),
    )
