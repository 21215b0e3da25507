"""The checkpoint was split or quantised for another tensor-parallel size.

A checkpoint with one set of files for each rank loads only on that many ranks: FastDeploy's `rank0`, `rank1` folders,
and the `sharded_state` format of vLLM and SGLang. Some pre-quantised checkpoints hold packed weights and scales that
the loader cannot split, and are published once for each size.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.topics.model_files import FileSign
from inspectors.facts.topics.parallelism import ParallelSign

_SERVE = "python -m fastdeploy.entrypoints.openai.api_server --model {} --tensor-parallel-size {}\n"
_ERNIE = "baidu/ERNIE-4.5-300B-A47B-{}-Paddle"
_SHAPES = "AssertionError:  Attempted to load weight ([512, 64]) into parameter ([128, 64])"
_NO_FILES = (
    "ValueError: Could not find checkpoint files '/m/model-rank-{}-part-*.safetensors', only pre-sharded checkpoints "
    "are currently supported!"
)


@rule(
    Scope.DEPLOYMENT,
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
        Example(
            _SERVE.format(_ERNIE.format("W4A8C8-TP4"), 8) + "ValueError: Your model only supports loading with tp4",
            expect=None,
        ),
        Example(_SERVE.format(_ERNIE.format("W4A8C8-TP4"), 4), expect=None),
        Example(_SERVE.format(_ERNIE.format("2Bits"), 1), expect=None),
        Example(_SERVE.format(_ERNIE.format("2Bits-TP2"), "$TP"), expect=None),
        Example(_SERVE.format("/models/packed", 2) + _SHAPES, expect=None),
    ],
    sources=["https://github.com/PaddlePaddle/FastDeploy/issues/2678"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, ParallelSign.SAVED_FOR_OTHER_TP)):
        return
    subject, saved, siblings = found.subject, found.detail("saved"), found.detail("siblings")
    tp, flag = subject.facts.stated(Key.TP), subject.spell(Key.TP)
    why = "Its weights were packed or split when it was saved, and the loader does not split them again."
    if saved:
        title = f"The checkpoint was saved for tensor-parallel size {saved}" + (
            f", and is loaded with {tp}" if tp else ""
        )
        fix = f"Set {flag} to {saved}, if the weights fit. Or use "
        fix += (
            f"the checkpoint made for your size: there are {siblings}."
            if siblings
            else "a checkpoint made for your size, or the unquantised one with --quantization."
        )
    else:
        title = f"The checkpoint has no pre-split files for rank {found.detail('rank')}"
        why = "The sharded_state format reads one set of files for each rank, as saved at one tensor-parallel size."
        fix = (
            f"Set {flag} to the number of ranks that have files, or save the shards again at this size. For an "
            "ordinary checkpoint, remove --load-format."
        )
    shapes = subject.symptoms(FileSign.WEIGHT_SHAPE_DIFFERS)
    edit = subject.set(Key.TP, saved) if saved not in ("", "1") else None
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*shapes, *found.seen, tp],
        patch=edit,
        folds=found.lead_up,
    )
