"""An ensemble maps a tensor that its step's model does not have.

This usually comes from mixing the templates of two releases, between which inputs were added or renamed. A step is
checked only when its whole config is at hand and lists its tensors.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.ensembles import steps_with_models
from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.diagnosis.symptoms.repository import TENSOR_NOT_IN_STEP


def _unknown_tensors(subject: Subject) -> Iterator[PredictedFault]:
    for chain, each, model in steps_with_models(subject):
        for side, links, names in (("input", each.inputs, model.inputs), ("output", each.outputs, model.outputs)):
            for link in links:
                # Where a config lists none, its backend may add them from the model's file.
                if names and link.tensor not in names:
                    yield PredictedFault(chain.name, link.evidence, step=each.model, side=side, tensor=link.tensor)


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(config() | ensemble(step(takes="PROMPT=in")), expect="chain maps PROMPT, but ranker has no such input"),
        Example(
            triton_log("in ensemble chain, ensemble tensor in is mapping to non-existing input PROMPT in model ranker"),
            expect="chain maps PROMPT, but ranker has no such input",
        ),
        Example(config() | ensemble(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if fault := load_fault(subject, subject.symptoms(TENSOR_NOT_IN_STEP), _unknown_tensors(subject)):
        yield fault.error(
            title=f"{fault['model'] or 'The ensemble'} maps {fault.tensor}, but {fault['step'] or 'a step'} has no "
            f"such {fault['side']}",
            explanation="Triton refuses to load the ensemble. In a mapping, the key is the step's name for the tensor "
            "and the value is the ensemble's. Templates from two releases are the usual reason.",
            fix="Take every config.pbtxt of the repository from one release, or correct the key of that "
            f"{fault['side']}_map.",
        )
