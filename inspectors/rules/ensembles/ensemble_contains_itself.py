"""An ensemble has itself as a step, directly or through other ensembles.

It usually comes from giving the ensemble the name of a model that it calls.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.ensembles import circular_step, ensembles
from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.context.repository import Repository
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import ensemble, step
from inspectors.diagnosis.rule import CERTAIN, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import bare

CONTAINS_ITSELF = Message(Wording("circular dependency between ensembles: ", then=bare("model")), runtime="triton")


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(ensemble(step("chain")), expect="The ensemble chain depends on itself"),
        Example(
            triton_log("Invalid argument: circular dependency between ensembles: chain -> ... -> chain -> chain"),
            expect="The ensemble chain depends on itself",
        ),
        Example(ensemble(), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    models = Repository(subject).models
    predicted = [
        PredictedFault(chain.name, circular.evidence)
        for chain in ensembles(subject)
        if (circular := circular_step(chain, models))
    ]
    if fault := load_fault(subject, subject.symptoms(CONTAINS_ITSELF), predicted):
        yield fault.error(
            title=f"The {fault.ensemble} depends on itself",
            explanation="A circular dependency can never be loaded.",
            fix="Correct model_name in its steps. The ensemble and the models that it calls need different names.",
            certainty=CERTAIN,
        )
