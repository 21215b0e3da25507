"""This release of the runtime has no implementation of the model's architecture.

For vLLM, SGLang and FastDeploy this is foretold when a later release is known to have added it. vLLM and SGLang may
then run a plain text model through Transformers, more slowly, if the installed Transformers knows it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, has_loaded, wrapped
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.model_files import FileNotice, FileSign, FileTrait
from inspectors.runtimes.releases import releases_of

_GENERATIVE = ("ForCausalLM", "ForConditionalGeneration")
_OVERRIDES = ("hf_overrides", "json_model_override_args", "model_impl")
_QWEN3 = model_config(architectures=["Qwen3ForCausalLM"])


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _QWEN3 + "pip install vllm==0.6.3\nvllm serve ./model --port 8000",
        _QWEN3 + "pip install sglang==0.4.3\npython -m sglang.launch_server --model ./model",
        "ValueError: Model architectures ['NewForCausalLM'] are not supported for now. Supported architectures: ['A']",
        "ValueError: Model architecture OldForCausalLM was supported in vLLM until v0.10.2, and is not supported "
        "anymore.",
        "ValueError: NewForCausalLM has no SGlang implementation and the Transformers implementation is not "
        "compatible with SGLang.",
        "WARNING NewForCausalLM has no vLLM implementation, falling back to Transformers implementation.\n"
        "TypeError: something is amiss",
        "ValueError: Unknown architecture for AutoModelForCausalLM: NewForCausalLM",
        "ValueError: Model 'NewForCausalLM' is not registered!",
    ],
    silent=[
        _QWEN3 + "pip install vllm==0.8.5\nvllm serve ./model --port 8000",
        _QWEN3 + "vllm serve ./model --port 8000",
        model_config(architectures=["FromAPluginForCausalLM"]) + "pip install vllm==0.8.5\nvllm serve ./model --port 1",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    facts, seen = subject.facts, fatal(subject, FileSign.ARCHITECTURE_UNKNOWN)
    declared, known = (
        facts.get(Key.ARCHITECTURE, Standing.DECLARED),
        releases_of(subject.deployment.runtime).architectures,
    )
    fallen = subject.symptoms(FileNotice.RUN_THROUGH_TRANSFORMERS)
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
    if not seen and (not is_foreseen or has_loaded(subject) or subject.symptoms(FileSign.MODEL_TYPE_UNKNOWN)):
        return
    is_plain = name.endswith("ForCausalLM") and not facts.count(Key.EXPERTS) and Key.STATE_KIND not in facts
    may_run = not seen and is_plain and subject.has(FileTrait.FALLS_BACK_ON_TRANSFORMERS)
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
    yield Alarm(
        WARNING if may_run else ERROR,
        CERTAIN if seen and seen != fallen else LIKELY,
        f"The architecture {name} is not supported by {subject.runtime}" + ", which is too old for it" * bool(first),
        "Each architecture needs model code in the runtime's own version."
        + " It falls back on Transformers, which is slower and must itself be new enough." * bool(may_run),
        fix,
        [*seen, declared, facts.version_fact],
        folds=wrapped(subject, seen),
    )
