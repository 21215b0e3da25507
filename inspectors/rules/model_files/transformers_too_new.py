"""The installed Transformers is newer than this release of the runtime can work with.

Old releases set no upper bound on it, so a fresh install of one takes a Transformers that came out long after.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, wrapped
from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ValueError: 'ovis' is already used by a Transformers config, pick another name.",
        "ValueError: '<class 'sglang.srt.configs.NewConfig'>' is already used by a Transformers model.",
    ],
    silent=["pip install vllm==0.9.0\nvllm serve org/model --port 8000"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    if seen := fatal(subject, FileSign.TRANSFORMERS_TOO_NEW):
        yield Alarm(
            ERROR,
            CERTAIN,
            f"The installed transformers version is too new for {subject.runtime}",
            f"Both register a config named {detail(seen, 'kind')}.",
            "Upgrade the runtime, or downgrade transformers to the version that this release pins.",
            [*seen, subject.facts.version_fact],
            folds=wrapped(subject, seen),
        )
