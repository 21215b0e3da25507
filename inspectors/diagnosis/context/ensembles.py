"""Triton's ensembles, and the models of their steps."""

from collections.abc import Iterator, Mapping

from inspectors.diagnosis.context.repository import Repository
from inspectors.diagnosis.rule import Subject
from inspectors.facts.served import MAX_STEPS, EnsembleStep, ServedModel


def ensembles(subject: Subject) -> list[ServedModel]:
    return [model for model in subject.deployment.models if 0 < len(model.steps) <= MAX_STEPS]


def steps_with_models(subject: Subject) -> Iterator[tuple[ServedModel, EnsembleStep, ServedModel]]:
    """An ensemble, one of its steps, and that step's model, wherever the whole config of that model is at hand."""
    models = Repository(subject).models
    for ensemble in ensembles(subject):
        if circular_step(ensemble, models):
            continue
        for step in ensemble.steps:
            if (model := models.get(step.model)) and model.whole:
                yield ensemble, step, model


def circular_step(ensemble: ServedModel, models: Mapping[str, ServedModel]) -> EnsembleStep | None:
    """The step through which the ensemble comes to contain itself."""
    pending, seen = [(step, step.model) for step in ensemble.steps], set()
    while pending:
        first, name = pending.pop()
        if models.get(name) is ensemble:
            return first
        if name in models and name not in seen:
            seen.add(name)
            pending += [(first, step.model) for step in models[name].steps]
    return None


def runnable_steps(ensemble: ServedModel) -> list[EnsembleStep]:
    """The steps that can run, each after those that feed it."""
    ready, waiting, done = set(ensemble.inputs), list(ensemble.steps), []
    while step := next((each for each in waiting if all(link.wire in ready for link in each.inputs)), None):
        waiting.remove(step)
        done.append(step)
        ready |= {link.wire for link in step.outputs}
    return done


def is_decoupled(model: ServedModel, models: Mapping[str, ServedModel]) -> bool:
    """An ensemble is decoupled when one of its steps is."""
    return bool(model.decoupled) or any(models[step.model].decoupled for step in model.steps if step.model in models)
