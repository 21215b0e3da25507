"""The commands that convert a checkpoint and build a TensorRT-LLM engine."""

from inspectors.diagnosis.rule import Subject
from inspectors.diagnosis.symptoms.engines import HEAD_TENSOR_ABSENT, TENSOR_SHAPE, TENSORS_ABSENT
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.engines import BuildStep

BUILDER, CONVERTER = "trtllm-build", "convert_checkpoint.py"


def for_builds(subject: Subject) -> Subject:
    """A command does not say which of several engines it builds, so then only the deployment's own facts count."""
    return subject._replace(engine=None).with_only_engine()


def pending_steps(subject: Subject) -> list[BuildStep]:
    """The commands that are yet to run. An engine that exists shows that its commands have already run."""
    all_facts = (engine.facts for engine in subject.deployment.engines)
    was_built = any(facts.get(Key.LAYERS, Standing.BUILT) or Key.ENGINE_VERSION in facts for facts in all_facts)
    return [] if was_built or subject.started else subject.records(BuildStep)


def pending_conversions(subject: Subject) -> list[BuildStep]:
    return [step for step in pending_steps(subject) if step.program == CONVERTER]


def conversion_errors(subject: Subject) -> list[Symptom]:
    """How a converter fails on a model that it does not know."""
    return subject.symptoms(Sign.ERROR, HEAD_TENSOR_ABSENT, TENSORS_ABSENT, TENSOR_SHAPE)
