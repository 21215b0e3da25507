"""The server cannot read the file that `--config` names.

The path is the one inside the container, is relative to the server's working directory, and must end in .yaml or .yml.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.commands import written
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.topics.launch import LaunchSign

OPTIONS_UNREADABLE = Message(
    Wording("Error: Config file not found: ", then=r"(?P<path>\S+)", runtime="sglang"),
    Wording("Error: Config file must be YAML format", runtime="sglang"),
    Wording("Unable to read the config file at ", then=r"(?P<path>\S+?)\.?(?:\s|$)", runtime="vllm"),
    Wording("Error: Config file must be of a yaml/yml type", runtime="vllm"),
    sign=LaunchSign.OPTIONS_UNREADABLE,
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ERROR Unable to read the config file at /etc/serve.yaml. Check path correctness",
            expect="The --config file /etc/serve.yaml is not found, or is not valid YAML",
        ),
        Example("ValueError: Config file must be YAML format, got: .json", expect="The --config file is not YAML"),
        Example("vllm serve org/model --config /etc/serve.yaml", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if seen := subject.symptoms(LaunchSign.OPTIONS_UNREADABLE):
        path = seen[0].details.get("path")
        yield error(
            title=f"The --config file {path} is not found, or is not valid YAML"
            if path
            else "The --config file is not YAML",
            explanation="The server reads it before anything else, from inside its container.",
            fix="Mount the file and give its full path there." if path else "Give a file that ends in .yaml or .yml.",
            evidence=[*seen, written(subject, "config")],
        )
