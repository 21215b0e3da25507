"""Speculative decoding is on, and the number of draft tokens is not given.

The launch alone shows the fault for the ngram method and for a whole draft model. A head may have the number in its
own config.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, among
from inspectors.diagnosis.context.speculation import whole_draft_model
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin

REFUSED = Message(
    "num_speculative_tokens must be provided with speculative",
    "A speculative model was provided, but",
    "Expected num_speculative_tokens to be greater than zero",
    runtime="vllm",
)

_NGRAM = """--speculative-config '{"method": "ngram", "num_speculative_tokens": 3}'"""


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    examples=[
        Example(
            vllm("""--speculative-config '{"method": "ngram"}'"""),
            expect="Speculative decoding is on without num_speculative_tokens",
        ),
        Example(
            "ValueError: num_speculative_tokens must be provided with speculative model",
            expect="Speculative decoding is on without num_speculative_tokens",
        ),
        Example(vllm(_NGRAM), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    method = among(setup.given("speculative_config.method"), "ngram") or whole_draft_model(setup)
    counts = setup.settings.all("*.num_speculative_tokens *.speculative_token_tree spec_tokens", Origin.LAUNCH)
    if subject.confirmed or (method and not counts and Key.SETTINGS_FILE in setup.facts):
        yield error(
            certainty=LIKELY,
            title="Speculative decoding is on without num_speculative_tokens",
            explanation="The setting has no default, unless the draft model's config has n_predict.",
            fix='Add "num_speculative_tokens": 3 to --speculative-config; before 0.8, pass --num-speculative-tokens 3.',
            evidence=[method],
        )
