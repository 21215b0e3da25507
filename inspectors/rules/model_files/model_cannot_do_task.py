"""The server is told to run the model for a task that it has no head for.

An embedding or reward model cannot generate, and a generative model pools only once it is converted.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.settings import Origin

RUNNER_REFUSED = Message(
    Wording("This model does not support `--runner ", then=r"(?P<runner>\w+)"),
    Wording("Embedding models do not support `--runner ", then=r"(?P<runner>\w+)"),
    Wording("This model does not support the '", then=r"(?P<runner>\w+)' task"),
    runtime="vllm",
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "Value error, This model does not support `--runner generate`.",
            expect="The model does not support the generate task that it is started for",
        ),
        Example(
            "ValueError: This model does not support the 'embedding' task. Supported tasks: {'generate'}",
            expect="The model does not support the embedding task that it is started for",
        ),
        Example("vllm serve org/model --runner pooling", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    if seen := fatal(subject, RUNNER_REFUSED):
        task = detail(seen, "runner")
        yield error(
            title=f"The model does not support the {task} task that it is started for",
            explanation="The architecture in its config.json decides whether it generates text or gives embeddings and "
            "scores.",
            fix="Remove --runner or --task, so that it is chosen from the model. "
            + ("For chat, serve a generative model." if task == "generate" else "Or adapt it with --convert embed."),
            evidence=[*seen, subject.settings.get("runner task", Origin.LAUNCH)],
        )
