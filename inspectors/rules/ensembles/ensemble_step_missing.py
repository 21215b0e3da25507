"""An ensemble's step, or a load, names a model that is not in the repository.

A model that was not handed over is unknown. So before launch it is reported only when another model, which no step
uses, has the step's tensors.
"""

import re
from collections.abc import Iterator, Mapping

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.context.repository import Repository
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, refusal, step
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import bare
from inspectors.facts.served import EnsembleStep, ServedModel
from inspectors.facts.symptom import Sign
from inspectors.runtimes.spelling import closest_name

# Triton says the same of a model that is there, when it has refused that model. The line then follows from that fault.
STEP_MISSING = Message(
    Wording(
        " contains models that are not available",
        pattern=rf"ensemble '?{bare('model')}'? contains models that are not available(?: or ambiguous)?: "
        rf"{bare('step')}",
    ),
    Wording(
        ": model not found in any model repository",
        pattern="poll model '(?P<step>[^']{1,200})': model not found in any model repository",
    ),
    runtime="triton",
    sign=Sign.FOLLOW_ON,
)


def _missing_step(chain_name: str, missing: EnsembleStep, unused: Mapping[str, ServedModel]) -> PredictedFault | None:
    """A step's model may only have been left out, unless a model that nothing uses has all its tensors."""
    takes, gives = {link.tensor for link in missing.inputs}, {link.tensor for link in missing.outputs}
    fitting = [name for name, model in unused.items() if takes <= set(model.inputs) and gives <= set(model.outputs)]
    if not fitting:
        return None
    # The same tensors do not make it the same model: only a misspelt name is safe to patch.
    if meant := closest_name(missing.model, fitting, 0.85):
        patch = Edit(missing.evidence, re.escape(missing.model) + "(?=[\"'])", lambda _: meant)
        return PredictedFault(chain_name, missing.evidence, patch=patch, step=missing.model, meant=meant)
    return PredictedFault(chain_name, missing.evidence, step=missing.model, unused=fitting[0])


def _missing_steps(repository: Repository) -> Iterator[PredictedFault]:
    present = {folder.name for folder in repository.folders} | {model.name for model in repository.models.values()}
    used = {each.model for model in repository.models.values() for each in model.steps}
    unused = {name: model for name, model in repository.models.items() if name not in used and not model.steps}
    for folder, model in repository.models_to_load():
        for each in model.steps:
            is_absent = each.model not in present and "$" not in each.model
            if is_absent and (fault := _missing_step(folder.name, each, unused)):
                yield fault


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(
            config() | ensemble(step("rankers")),
            expect="Triton is asked to load rankers, which is not in the model repository",
        ),
        Example(
            triton_log("Invalid argument: ensemble chain contains models that are not available or ambiguous: ranker"),
            expect="Triton is asked to load ranker, which is not in the model repository",
        ),
        Example(config() | ensemble(step("scorer")), expect="If the step means ranker"),
        Example(ensemble(), expect=None),
        Example(config() | ensemble(step(gives="Y=mid"), step("decoder", "IDS=mid", "TEXT=out")), expect=None),
        Example(
            refusal("Internal: Unsupported model IR version: 10, max supported IR version: 9")
            + triton_log(
                "Invalid argument: ensemble chain contains models that are not available or ambiguous: ranker"
            ),
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    complaints = subject.symptoms(STEP_MISSING)
    others = [line for line in subject.deployment.symptoms if line.logged and line.message is not STEP_MISSING]
    refused = {line.details.get("model") for line in others}
    lines = [line for line in complaints if line.details["step"] not in refused]
    if not (fault := load_fault(subject, lines, _missing_steps(Repository(subject)))):
        return
    if fault["meant"]:
        fix = f'Set model_name: "{fault["meant"]}" in that step, or add the model {fault["step"]}.'
    elif fault["unused"]:
        fix = (
            f"Add the model {fault['step']} to the repository. If the step means {fault['unused']}, which has its "
            f'tensors and which nothing uses, set model_name: "{fault["unused"]}".'
        )
    else:
        fix = (
            f"Add the model {fault['step']} to the repository, or correct the name where it is asked for. If an "
            "ensemble is not used, delete its folder."
        )
    yield fault.error(
        title=f"Triton is asked to load {fault['step']}, which is not in the model repository",
        explanation="An ensemble step's model_name, like --load-model, must be the name of a model's folder.",
        fix=fix,
    )
