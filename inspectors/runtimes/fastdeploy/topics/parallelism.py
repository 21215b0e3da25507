"""FastDeploy: splitting a model over GPUs."""

import re
from collections.abc import Iterator

from inspectors.facts.deployment import Deployment, Outcome
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.model_files import FileSign
from inspectors.facts.topics.parallelism import ParallelSign
from inspectors.runtimes.topic import Topic, foretold

_OTHER_TP = ParallelSign.SAVED_FOR_OTHER_TP
_NAME = re.compile(
    r"ERNIE-[\w.-]{1,60}-(?:(?P<two_bits>2Bits)(?:-TP(?P<ranks>\d))?|W4A8C8-TP(?P<split>\d))-Paddle/?$", re.IGNORECASE
)


def _is_unsplit(symptom: Symptom, tp: int) -> bool:
    """The saved tensor has `tp` times the rows or columns of one rank's part."""
    needed, saved = (re.findall(r"\d{1,9}", symptom.details.get(name, "")) for name in ("needed", "loaded"))
    return any(int(part) * tp == int(whole) for part, whole in zip(needed, saved, strict=False))


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    """ERNIE's quantised checkpoints are published once for each TP size, which their names give."""
    if any("only supports loading with tp" in each.evidence.text for each in deployment.symptoms):
        return
    shapes = [each for each in deployment.symptoms if each.sign is FileSign.WEIGHT_SHAPE_DIFFERS]
    for facts in (engine.facts for engine in deployment.engines if deployment.outcome is not Outcome.STARTED):
        path, tp = facts.get(Key.MODEL_PATH), facts.count(Key.TP)
        if not tp or not (facts.stated(Key.TP) or Key.SETTINGS_FILE in facts):
            continue
        if path and (name := _NAME.search(str(path))):
            saved = name["ranks"] or name["split"]
            if int(saved or 1) != tp:
                siblings = "2Bits (TP 1, on a 141 GB GPU), 2Bits-TP2 and 2Bits-TP4" if name["two_bits"] else ""
                doubt = "" if saved or shapes else "release"
                yield foretold(_OTHER_TP, path.evidence, saved=saved or "1", siblings=siblings, doubt=doubt)
        elif tp > 1 and shapes and _is_unsplit(shapes[0], tp):
            yield foretold(_OTHER_TP, shapes[0].evidence, saved="1")


TOPIC = Topic(
    predict=_predict,
)
