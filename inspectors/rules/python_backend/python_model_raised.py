"""A Python model's own code raised an exception.

It is reported only when no other rule knows a cause in the log.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.folding import same_failure
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign, Symptom

_EXCEPTION = r"(?P<raised>[A-Z]\w{0,60}(?:Error|Exception): [^\n]{0,200}?)(?:\\n|\"|$| +\|)"
_FIRST_FRAME = r"(?:.{0,2000}?(?<![^\s])(?P<file>/[^\s\\]{1,200}/model\.py)\((?P<line>\d+)\))?"

RAISED_WHILE_LOADING = Message(
    Wording("Failed to initialize Python stub", pattern=rf"stub[^:]{{0,30}}: {_EXCEPTION}{_FIRST_FRAME}"),
    Wording(": Internal: ", pattern=rf"failed to load '.{{1,220}}: Internal: {_EXCEPTION}{_FIRST_FRAME}"),
    runtime="triton",
    last_resort=True,
)
RAISED_IN_EXECUTE = Message(
    Wording(
        "Failed to process the request(s) for model ",
        pattern=rf"'(?P<model>[^']{{1,200}}?)(?:_\d+){{0,2}}', message: {_EXCEPTION}{_FIRST_FRAME}",
    ),
    runtime="triton",
    last_resort=True,
)
REPEATED_IN_TABLE = Message(
    Wording("| UNAVAILABLE: Internal: ", pattern=f"Internal: {_EXCEPTION}"), runtime="triton", sign=Sign.FOLLOW_ON
)
FRAME = Message(
    Wording("/model.py(", pattern=r"^[\s|]*(?P<file>/\S{1,200}/model\.py)\((?P<line>\d+)\): \w", generic=True),
    runtime="triton",
    fails=False,
)

MAX_EXCEPTIONS = 3


def _frame(subject: Subject, raised: Symptom) -> Symptom | None:
    """The line with its innermost frame in a model.py. Older releases print the frames on lines of their own."""
    if "file" in raised.details:
        return raised
    failure = same_failure(raised, subject.deployment.symptoms)
    for line in failure[failure.index(raised) + 1 :]:
        if line.message is FRAME:
            return line
        if line.details.get("raised") not in (None, raised.details["raised"]):
            break
    return None


def _fix(exception: str, frame: Symptom | None) -> str:
    place = "the line that the log names"
    if frame:
        place = f"line {frame.details['line']} of {shorten(frame.details['file'], 120)}"
    if frame and "/tritonserver/backends/" in frame.details["file"]:
        fix = (
            f"The code at {place} comes with the image. Compare the model's config.pbtxt and other files with the "
            "samples on that release's branch (rYY.MM), not on main."
        )
    else:
        fix = f"Correct the code, or the file or value that it uses, at {place}."
    if re.search(r"No such file or directory: \\?'(?!/)", exception):
        fix += " Relative paths start at the server's working folder: build them from os.path.dirname(__file__)."
    if "'NoneType' object is not subscriptable" in exception:
        fix += (
            " pb_utils gives None for an input or output that config.pbtxt does not declare under the name that is "
            "asked for."
        )
    return fix


def _raised(subject: Subject, lines: list[Symptom]) -> Problem:
    exception = lines[0].details["raised"]
    shown = next((line for line in lines if "model" in line.details), lines[0])
    name = f"'{shorten(shown.details['model'], 80)}'" if "model" in shown.details else "a model"
    without_frames = replace(shown.evidence, text=shown.evidence.text.partition("\\n")[0])
    if lines[0].message is RAISED_IN_EXECUTE:
        explanation = "It happened in execute(), which fails every request of that batch."
    else:
        explanation = "It happened while the model was loading, so the model is unavailable."
    return error(
        title=f"The Python code of {name} raised {shorten(exception, 200)}",
        explanation=explanation,
        fix=_fix(exception, _frame(subject, lines[0])),
        evidence=[without_frames, shown],
        folds=[line for line in lines if line is not shown],
    )


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
    supersedes=["python-stub-died"],
    examples=[
        Example(
            refusal("Internal: KeyError: 'threshold'\\n\\nAt:\\n  /models/ranker/1/model.py(12): initialize\\n"),
            expect="value that it uses, at line 12 of /models/ranker/1/model.py",
        ),
        Example(
            "| ranker | 1       | UNAVAILABLE: Internal: KeyError: 'threshold' |",
            expect="value that it uses, at the line that the log names",
        ),
        Example(
            refusal("Internal: FileNotFoundError: [Errno 2] No such file or directory: 'labels.txt'"),
            expect="Relative paths start at the server's working folder",
        ),
        Example(refusal("Internal: ModuleNotFoundError: No module named 'scipy'"), expect=None),
        Example(refusal("Internal: the moon is full"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    failures = [line for line in subject.deployment.symptoms if line.logged and line.sign.fails]
    has_known_cause = any(line.sign not in (Sign.ERROR, Sign.FOLLOW_ON) for line in failures)
    has_placeholder = any("${" in line.evidence.text for line in failures)
    if has_known_cause or has_placeholder:
        return
    # The table of models repeats an error, and may cut it short.
    lines = subject.symptoms(RAISED_WHILE_LOADING, RAISED_IN_EXECUTE) or subject.symptoms(REPEATED_IN_TABLE)
    exceptions = list(dict.fromkeys(line.details["raised"] for line in lines))
    for exception in exceptions[:MAX_EXCEPTIONS]:
        yield _raised(subject, [line for line in lines if line.details["raised"] == exception])
