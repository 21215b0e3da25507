"""An ensemble maps a tensor that its step's model does not have.

This usually comes from mixing the templates of two releases, between which inputs were added or renamed. A step is
checked only when its whole config is at hand and lists its tensors.
"""

from collections.abc import Iterator

from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign
from inspectors.rules.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule


def _pair(tensor: str) -> str:
    return (
        'name: "tokenize"\nbackend: "python"\ninput [ { name: "QUERY" data_type: TYPE_STRING dims: [ 1 ] } ]\n'
        'name: "ensemble"\nplatform: "ensemble"\n'
        f'ensemble_scheduling {{ step {{ model_name: "tokenize" input_map {{ key: "{tensor}" value: "text" }} }} }}\n'
    )


@rule(Scope.DEPLOYMENT, fires=[_pair("PROMPT")], silent=[_pair("QUERY")])
def check(subject: Subject) -> Iterator[Alarm]:
    seen = subject.symptoms(Sign.ENSEMBLE_TENSOR_MISSING)
    models = {model.name: model for model in subject.deployment.models if model.whole}
    missing = [
        (ensemble, step, side, link)
        for ensemble in subject.deployment.models
        for step in ensemble.steps
        if (model := models.get(step.model))
        for side, links, tensors in (("input", step.inputs, model.inputs), ("output", step.outputs, model.outputs))
        for link in links
        if tensors and link.tensor not in tensors
    ]
    if not (seen or (missing and subject.deployment.outcome != "started")):
        return
    title = "An ensemble maps a tensor that its step does not have"
    if missing:
        ensemble, step, side, link = missing[0]
        title = (
            f"{ensemble.name or 'The ensemble'} maps {shorten(link.tensor, 80)}, but {step.model} has no such {side}"
        )
    yield Alarm(
        ERROR,
        CERTAIN if seen else LIKELY,
        title,
        "Triton refuses to load the ensemble. Templates from two releases are the usual reason.",
        "Take every config.pbtxt of the repository from one release, or correct the key of that mapping.",
        [*seen, *(link.evidence for *_, link in missing)],
    )
