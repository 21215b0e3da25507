"""The number of draft tokens is not one that the runtime or the draft model allows.

FastDeploy has a fixed range. In vLLM, a draft model with prediction heads sets the limit.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.setup import Setup, above, editable
from inspectors.diagnosis.examples.features import fastdeploy
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, error, rule

ABOVE_FASTDEPLOY_LIMIT = Message(
    "num_speculative_tokens only support in range[1, 5], but get {tokens}", runtime="fastdeploy"
)
UNLIKE_THE_HEADS = Message(
    "num_speculative_tokens:{asked} must be divisible by n_predict={heads}",
    "supports a maximum of num_speculative_tokens={heads}, but num_speculative_tokens={asked}",
    "Max speculative tokens for model is {heads}, but {asked} were requested",
    runtime="vllm",
)
MAX_FASTDEPLOY_TOKENS = 5


@rule(
    runtimes=["fastdeploy", "vllm"],
    confirmed_by=[ABOVE_FASTDEPLOY_LIMIT, UNLIKE_THE_HEADS],
    examples=[
        Example(
            fastdeploy("""--speculative-config '{"method": "mtp", "num_speculative_tokens": 8}'"""),
            expect="num_speculative_tokens is 8",
        ),
        Example(
            "AssertionError: num_speculative_tokens only support in range[1, 5], but get 8.",
            expect="num_speculative_tokens is 8, and FastDeploy takes 1 to 5",
        ),
        Example(
            "ValueError: num_speculative_tokens:3 must be divisible by n_predict=2",
            expect="num_speculative_tokens is 3, and the draft model predicts 2 at a time",
        ),
        Example(fastdeploy("""--speculative-config '{"method": "mtp", "num_speculative_tokens": 5}'"""), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    given = Setup.of(subject).given("speculative_config.num_speculative_tokens")
    too_many = above(given, MAX_FASTDEPLOY_TOKENS)
    if subject.symptoms(UNLIKE_THE_HEADS):
        asked, heads = subject.field("asked"), subject.field("heads")
        yield error(
            title=f"num_speculative_tokens is {asked}, and the draft model predicts {heads} at a time",
            explanation="The draft's prediction heads decide which counts are possible.",
            fix=f"Set num_speculative_tokens to {heads}.",
            evidence=[given],
        )
    elif subject.runs("fastdeploy") and (subject.confirmed or too_many):
        tokens = too_many.text if too_many else subject.field("tokens")
        yield error(
            certainty=LIKELY,
            title=f"num_speculative_tokens is {tokens}, and FastDeploy takes 1 to 5",
            explanation="FastDeploy refuses to start with any other count.",
            fix="Set num_speculative_tokens in --speculative-config to 5 or less.",
            evidence=[too_many],
            patch=edits.change(editable(too_many), MAX_FASTDEPLOY_TOKENS),
        )
