"""A Python model's own code raised an exception, or its process died.

It is reported only when no other rule knows a cause in the log.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from inspectors.diagnosis.examples.repository import client_error, refusal
from inspectors.diagnosis.rule import POSSIBLE, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign, Symptom

# where in a model.py an exception was raised
FRAME = Message(
    Wording("/model.py(", pattern=r"^[\s|]*(?P<file>/\S{1,200}/model\.py)\((?P<line>\d+)\): \w", generic=True),
    runtime="triton",
    fails=False,
)

_HINTS = {
    r"No such file or directory: \\?'(?!/)": "Relative paths start at the server's working folder: build them from "
    "os.path.dirname(__file__).",
    "'NoneType' object is not subscriptable": "pb_utils gives None for an input or output that config.pbtxt does not "
    "declare under the name that is asked for.",
}
_FRAME_WITHIN = 8
"""Lines between an exception and its innermost frame in a model.py."""


def _place(raised: Symptom, frames: list[Symptom]) -> dict[str, str]:
    """Older releases print the frames on lines of their own."""
    source, line = raised.evidence.source, raised.evidence.line or 0
    below = (f for f in frames if f.evidence.source == source and 0 < (f.evidence.line or 0) - line <= _FRAME_WITHIN)
    return raised.details if "file" in raised.details else next((frame.details for frame in below), {})


def _raised(symptoms: list[Symptom], frames: list[Symptom]) -> Problem:
    first, at = symptoms[0].details, _place(symptoms[0], frames)
    name = next((f"'{shorten(s.details['model'], 80)}'" for s in symptoms if "model" in s.details), "a model")
    quoted = next((each for each in symptoms if "model" in each.details), symptoms[0])
    without_frames = replace(quoted.evidence, text=quoted.evidence.text.partition("\\n")[0])
    place = f"line {at['line']} of {shorten(at['file'], 120)}" if at else "the line that the log names"
    fix = f"Correct the code, or the file or value that it uses, at {place}."
    if "/tritonserver/backends/" in at.get("file", ""):
        fix = (
            f"The code at {place} comes with the image. Compare the model's config.pbtxt and other files with the "
            "samples on that release's branch (rYY.MM), not on main."
        )
    hints = [hint for pattern, hint in _HINTS.items() if re.search(pattern, first["raised"])]
    return error(
        title=f"The Python code of {name} raised {shorten(first['raised'], 200)}",
        explanation="It happened while the model was loading, so the model is unavailable."
        if "loading" in first
        else "It happened in execute(), which fails every request of that batch.",
        fix=" ".join([fix, *hints]),
        evidence=[without_frames, quoted],
        folds=[each for each in symptoms if each is not quoted],
    )


@rule(
    Scope.DEPLOYMENT,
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
            client_error(
                "Failed to process the request(s) for model instance 'ranker_0', message: Stub process is not healthy."
            ),
            expect="The process that runs a Python model, its stub, has died",
        ),
        Example(refusal("Internal: ModuleNotFoundError: No module named 'scipy'"), expect=None),
        Example(refusal("Internal: the moon is full"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    symptoms = [symptom for symptom in subject.deployment.symptoms if symptom.logged and symptom.sign.fails]
    if any(symptom.sign not in (Sign.ERROR, Sign.FOLLOW_ON) or "${" in symptom.evidence.text for symptom in symptoms):
        return
    raised = [symptom for symptom in symptoms if "raised" in symptom.details]
    # The table of models repeats an error, and may cut it short.
    if raised := [symptom for symptom in raised if symptom.sign is Sign.ERROR] or raised:
        frames = subject.symptoms(FRAME)
        for exception in list(dict.fromkeys(each.details["raised"] for each in raised))[:3]:
            yield _raised([each for each in raised if each.details["raised"] == exception], frames)
    elif died := [symptom for symptom in symptoms if "stub" in symptom.details]:
        yield error(
            certainty=POSSIBLE,
            title="The process that runs a Python model, its stub, has died",
            explanation="It raised no exception: it was killed for lack of memory or shared memory, or a native "
            "library crashed.",
            fix="Look for an OOM kill in dmesg, and raise the container's memory limit and --shm-size (1g or more). "
            'On releases of 2024 or before, also install "numpy<2". faulthandler.enable() in model.py shows a crash.',
            evidence=died,
        )
