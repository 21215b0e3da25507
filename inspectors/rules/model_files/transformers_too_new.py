"""The installed Transformers is newer than this release of the runtime can work with.

Old releases set no upper bound on it, so a fresh install of one takes a Transformers that came out long after.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, wrapped
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule

TRANSFORMERS_TOO_NEW = Message(
    Wording(
        " is already used by a Transformers config",
        pattern=r"'(?P<kind>\w+)' is already used by a Transformers config",
        generic=True,
    ),
    Wording(
        " is already used by a Transformers model",
        pattern=r"\.(?P<kind>\w+)'>' is already used by a Transformers model",
        generic=True,
    ),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ValueError: 'ovis' is already used by a Transformers config, pick another name.",
            expect="The installed transformers version is too new for the runtime",
        ),
        Example(
            "ValueError: '<class 'sglang.srt.configs.NewConfig'>' is already used by a Transformers model.",
            expect="The installed transformers version is too new for SGLang",
        ),
        Example("pip install vllm==0.9.0\nvllm serve org/model --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    if seen := fatal(subject, TRANSFORMERS_TOO_NEW):
        yield error(
            title=f"The installed transformers version is too new for {subject.runtime}",
            explanation=f"Both register a config named {detail(seen, 'kind')}.",
            fix="Upgrade the runtime, or downgrade transformers to the version that this release pins.",
            evidence=[*seen, subject.facts.version_fact],
            folds=wrapped(subject, seen),
        )
