"""A step of an ensemble takes inputs from a decoupled model and from somewhere else.

A decoupled model answers any number of times, so Triton cannot pair its answers with a tensor that comes once.
"""

from collections.abc import Iterator, Mapping

from inspectors.diagnosis.context.ensembles import circular_step, ensembles, is_decoupled, runnable_steps
from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.context.repository import Repository
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.repository import config, ensemble, step, tensor
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import bare
from inspectors.facts.served import ServedModel

STREAMS_MIXED = Message(
    Wording(
        "' receives inputs originated from different decoupled models",
        pattern=rf"(?:in ensemble {bare('model')}, )?step of model '(?P<step>[^']{{1,200}})' receives inputs "
        r"originated from different decoupled models",
    ),
    runtime="triton",
)


def _mixed_streams(chain: ServedModel, models: Mapping[str, ServedModel]) -> PredictedFault | None:
    """Each decoupled step begins a stream. No step may take from two, and nor may the ensemble's outputs."""
    all_known = all(each.model in models and models[each.model].decoupled is not None for each in chain.steps)
    if not all_known or circular_step(chain, models):
        return None
    streams = dict.fromkeys(chain.inputs, 0)
    for number, each in enumerate(runnable_steps(chain), 1):
        sources = {streams[link.wire] for link in each.inputs}
        if len(sources) > 1:
            return PredictedFault(chain.name, each.evidence, step=each.model)
        own = number if is_decoupled(models[each.model], models) else min(sources, default=0)
        streams |= {link.wire: own for link in each.outputs}
    if len({streams[name] for name in chain.outputs if name in streams}) > 1:
        return PredictedFault(chain.name, chain.gives[0].evidence, step=chain.name or "its output")
    return None


def _chain(decoupled: str) -> dict[str, str]:
    first = config("writer", f"model_transaction_policy {{ decoupled: {decoupled} }}")
    second = config(takes=f"{tensor('X')}, {tensor('Z')}")
    return first | second | ensemble(step("writer", gives="Y=mid"), step(takes="X=mid Z=in"))


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(_chain("true"), expect="In the ensemble chain, ranker takes tensors both from a decoupled"),
        Example(
            triton_log(
                "in ensemble chain, step of model 'ranker' receives inputs originated from different decoupled models"
            ),
            expect="In the ensemble chain, ranker takes tensors both from a decoupled",
        ),
        Example(_chain("false"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    models = Repository(subject).models
    predicted = [each for chain in ensembles(subject) if (each := _mixed_streams(chain, models))]
    if fault := load_fault(subject, subject.symptoms(STREAMS_MIXED), predicted):
        yield fault.error(
            title=f"In the {fault.ensemble}, {fault['step']} takes tensors both from a decoupled model and from "
            "elsewhere",
            explanation="A decoupled model answers any number of times, so Triton cannot pair them and does not load "
            "the ensemble.",
            fix="Have the decoupled model pass the other tensor through as an output, or delete that mapping. Or set "
            "decoupled: false, which gives up streaming.",
        )
