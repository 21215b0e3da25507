"""The server cannot read the file that `--config` names.

The path is the one inside the container, is relative to the server's working directory, and must end in .yaml or .yml.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.commands import written
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.topics.launch import LaunchSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ERROR Unable to read the config file at /etc/serve.yaml. Check path correctness",
        "ValueError: Config file must be YAML format, got: .json",
    ],
    silent=["vllm serve org/model --config /etc/serve.yaml"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if seen := subject.symptoms(LaunchSign.OPTIONS_UNREADABLE):
        path = seen[0].details.get("path")
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The --config file {path} is not found, or is not valid YAML" if path else "The --config file is not YAML",
            "The server reads it before anything else, from inside its container.",
            "Mount the file and give its full path there." if path else "Give a file that ends in .yaml or .yml.",
            [*seen, written(subject, "config")],
        )
