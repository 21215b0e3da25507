"""The checkpoint was split or quantised for another tensor-parallel size.

A checkpoint with one set of files for each rank loads only on that many ranks: FastDeploy's `rank0`, `rank1` folders,
and the `sharded_state` format of vLLM and SGLang. Some pre-quantised checkpoints hold packed weights and scales that
the loader cannot split, and are published once for each size.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import (
    ERROR,
    LIKELY,
    POSSIBLE,
    WARNING,
    Example,
    Message,
    Problem,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.diagnosis.symptoms.model_files import WEIGHT_SHAPE_DIFFERS
from inspectors.facts.keys import Key
from inspectors.facts.symptom import Symptom

SPLIT_FOR_OTHER_TP = Message("Your model only supports loading with tp{ranks}", runtime="fastdeploy")
RANK_HAS_NO_FILES = Message(
    Wording("only pre-sharded checkpoints are currently supported", pattern=r"rank-(?P<rank>\d{1,4})-part")
)
_SERVE = "python -m fastdeploy.entrypoints.openai.api_server --model {} --tensor-parallel-size {}\n"
_ERNIE = "baidu/ERNIE-4.5-300B-A47B-{}-Paddle"
_SHAPES = "AssertionError:  Attempted to load weight ([512, 64]) into parameter ([128, 64])"
_NO_FILES = (
    "ValueError: Could not find checkpoint files '/m/model-rank-{}-part-*.safetensors', only pre-sharded checkpoints "
    "are currently supported!"
)
# ERNIE's quantised checkpoints are published once for each TP size, which their names give.
_ERNIE_NAME = re.compile(
    r"ERNIE-[\w.-]{1,60}-(?P<format>2Bits|W4A8C8(?=-TP))(?:-TP(?P<tp>\d))?-Paddle/?$", re.IGNORECASE
)


def _is_unsplit(line: Symptom, tp: int) -> bool:
    """The saved tensor has `tp` times the rows or columns of one rank's part."""
    needed, saved = (re.findall(r"\d{1,9}", line.details.get(name, "")) for name in ("needed", "loaded"))
    return any(int(part) * tp == int(whole) for part, whole in zip(needed, saved, strict=False))


def _saved_for_another_size(subject: Subject) -> Iterator[Problem]:
    facts, tp = subject.facts, subject.facts.count(Key.TP)
    if not tp or not (facts.stated(Key.TP) or Key.SETTINGS_FILE in facts):
        return
    path, shapes = facts.get(Key.MODEL_PATH), subject.symptoms(WEIGHT_SHAPE_DIFFERS)
    name = _ERNIE_NAME.search(str(path))
    saved = int(name["tp"] or 1) if name else 1
    if saved == tp or not (name or (shapes and _is_unsplit(shapes[0], tp))):
        return
    title = f"The checkpoint was saved for tensor-parallel size {saved}"
    if facts.stated(Key.TP):
        title += f", and is loaded with {tp}"
    other = "a checkpoint made for your size, or the unquantised one with --quantization"
    if name and name["format"].lower() == "2bits":
        other = "the checkpoint made for your size: there are 2Bits (TP 1, on a 141 GB GPU), 2Bits-TP2 and 2Bits-TP4"
    is_sure = shapes or (name and name["tp"])
    yield Problem(
        severity=ERROR if is_sure else WARNING,
        certainty=LIKELY if is_sure else POSSIBLE,
        title=title,
        explanation="Its weights were packed or split when it was saved, and the loader does not split them again.",
        fix=f"Set {subject.spell(Key.TP)} to {saved}, if the weights fit. Or use {other}.",
        evidence=[*shapes, path if name else None, facts.stated(Key.TP)],
        patch=subject.set(Key.TP, saved) if saved > 1 else None,
        folds=shapes,
    )


@rule(
    confirmed_by=[SPLIT_FOR_OTHER_TP, RANK_HAS_NO_FILES],
    examples=[
        Example(
            _SERVE.format(_ERNIE.format("W4A8C8-TP4"), 8), expect="The checkpoint was saved for tensor-parallel size 4"
        ),
        Example(
            _SERVE.format(_ERNIE.format("2Bits-TP2"), 4), expect="The checkpoint was saved for tensor-parallel size 2"
        ),
        Example(
            _SERVE.format(_ERNIE.format("2Bits"), 4), expect="weights fit. Or use the checkpoint made for your size"
        ),
        Example(
            _SERVE.format("/models/packed", 4) + _SHAPES, expect="weights fit. Or use a checkpoint made for your size"
        ),
        Example(_NO_FILES.format(2), expect="The checkpoint has no pre-split files for rank 2"),
        Example(_NO_FILES.format(0), expect="The checkpoint has no pre-split files for rank 0"),
        Example("ValueError: Your model only supports loading with tp4", expect="already split for 4 GPUs"),
        Example(_SERVE.format(_ERNIE.format("W4A8C8-TP4"), 4), expect=None),
        Example(_SERVE.format(_ERNIE.format("2Bits"), 1), expect=None),
        Example(_SERVE.format(_ERNIE.format("2Bits-TP2"), "$TP"), expect=None),
        Example(_SERVE.format("/models/packed", 2) + _SHAPES, expect=None),
    ],
    sources=["https://github.com/PaddlePaddle/FastDeploy/issues/2678"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if ranks := subject.field("ranks"):
        yield error(
            title=f"The checkpoint is already split for {ranks} GPUs, and is loaded on another number",
            explanation="It has one rank folder for each GPU, and cannot be split again.",
            fix=f"Set {subject.spell(Key.TP)} to {ranks}, or download a checkpoint that is not split.",
            evidence=[subject.facts.stated(Key.TP)],
            patch=subject.set(Key.TP, ranks),
        )
    elif subject.confirmed:
        yield error(
            title=f"The checkpoint has no pre-split files for rank {subject.field('rank')}",
            explanation="The sharded_state format reads one set of files for each rank, as saved at one "
            "tensor-parallel size.",
            fix=f"Set {subject.spell(Key.TP)} to the number of ranks that have files, or save the shards again at this "
            "size. For an ordinary checkpoint, remove --load-format.",
            evidence=[subject.facts.stated(Key.TP)],
            folds=[*earlier_errors(subject, subject.confirmed), *subject.symptoms(WEIGHT_SHAPE_DIFFERS)],
        )
    elif subject.runs("fastdeploy") and not subject.started:
        yield from _saved_for_another_size(subject)
