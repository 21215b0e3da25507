"""A decoupled or stateful model has the response cache on.

Triton caches one response for each input, and refuses to load a model that may answer otherwise.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_faults import PredictedFault, load_fault
from inspectors.diagnosis.examples.repository import config
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.repository import bare
from inspectors.runtimes.triton import schema
from inspectors.runtimes.triton.model_config import PbtxtConfig

CACHE_UNSUPPORTED = Message(
    Wording(
        "Response Cache does not currently support model ",
        then=rf"{bare('model')} with '?(?P<feature>decoupled|sequence batching)",
    ),
    runtime="triton",
)


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    examples=[
        Example(
            config(extra="response_cache { enable: true }\nmodel_transaction_policy { decoupled: true }"),
            expect="ranker has the response cache on, which decoupled models cannot use",
        ),
        Example(config(extra="response_cache { enable: true }"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    predicted = []
    for file in subject.records(PbtxtConfig):
        cache = file.root.last("response_cache")
        decoupled = file.root.text("model_transaction_policy", "decoupled") in schema.TRUE_WORDS
        if cache and decoupled and cache.text("enable") in schema.TRUE_WORDS:
            predicted.append(PredictedFault(file.name, file.quote(cache), feature="decoupled"))
    if fault := load_fault(subject, subject.symptoms(CACHE_UNSUPPORTED), predicted):
        yield fault.error(
            title=f"{fault['model'] or 'The model'} has the response cache on, which {fault['feature']} models cannot "
            "use",
            explanation="The cache keeps one response for each input, and such a model may give several, or one that "
            "depends on earlier requests.",
            fix="Delete response_cache from its config.pbtxt.",
        )
