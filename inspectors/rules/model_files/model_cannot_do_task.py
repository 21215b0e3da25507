"""The server is told to run the model for a task that it has no head for.

An embedding or reward model cannot generate, and a generative model pools only once it is converted.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.model_files import FileSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "Value error, This model does not support `--runner generate`.",
        "ValueError: This model does not support the 'embedding' task. Supported tasks: {'generate'}",
    ],
    silent=["vllm serve org/model --runner pooling"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    if seen := fatal(subject, FileSign.RUNNER_REFUSED):
        task = detail(seen, "runner")
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The model does not support the {task} task that it is started for",
            "The architecture in its config.json decides whether it generates text or gives embeddings and scores.",
            "Remove --runner or --task, so that it is chosen from the model. "
            + ("For chat, serve a generative model." if task == "generate" else "Or adapt it with --convert embed."),
            [*seen, subject.settings.get("runner task", Origin.LAUNCH)],
        )
