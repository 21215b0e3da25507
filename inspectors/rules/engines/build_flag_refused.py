"""trtllm-build or a converter is given a flag that its release does not have.

Flags came and went in nearly every release, so a command from a guide often fits another version. Where the release is
known, the finding comes before the build is run.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.engines import EngineSign
from inspectors.facts.units import listed

FLAG_REFUSED = Message(
    Wording(
        "trtllm-build: error: unrecognized arguments:",
        pattern="(?P<program>trtllm-build): error: unrecognized arguments:(?P<flags>.{0,300})",
        runtime="tensorrt-llm",
    ),
    Wording(
        "trtllm-build: error: argument --",
        pattern=r"(?P<program>trtllm-build): error: argument --(?P<flags>\w+)[\w/-]*: (?P<reason>.{1,250})",
        runtime="tensorrt-llm",
    ),
    Wording(
        "convert_checkpoint.py: error: unrecognized arguments:",
        pattern="(?P<program>convert_checkpoint.py): error: unrecognized arguments:(?P<flags>.{0,300})",
    ),
    Wording(
        "convert_checkpoint.py: error: argument --",
        pattern=r"(?P<program>convert_checkpoint.py): error: argument --(?P<flags>\w+)[\w/-]*: (?P<reason>.{1,250})",
    ),
    Wording(
        "quantize.py: error: unrecognized arguments:",
        pattern="(?P<program>quantize.py): error: unrecognized arguments:(?P<flags>.{0,300})",
    ),
    Wording(
        "quantize.py: error: argument --",
        pattern=r"(?P<program>quantize.py): error: argument --(?P<flags>\w+)[\w/-]*: (?P<reason>.{1,250})",
    ),
    Wording(
        "build.py: error: unrecognized arguments:",
        pattern="(?P<program>build.py): error: unrecognized arguments:(?P<flags>.{0,300})",
    ),
    Wording(
        "build.py: error: argument --",
        pattern=r"(?P<program>build.py): error: argument --(?P<flags>\w+)[\w/-]*: (?P<reason>.{1,250})",
    ),
    sign=EngineSign.FLAG_REFUSED,
)

_BUILD = "pip install tensorrt_llm==0.13.0\ntrtllm-build --checkpoint_dir c "
_REFUSED = "trtllm-build: error: unrecognized arguments: "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _BUILD + "--use_custom_all_reduce disable --use_fused_mlp --use_gemm_plugin float16",
            expect="0.13.0 does not take --use_custom_all_reduce",
        ),
        Example(
            _BUILD + "--max_output_len 512", expect="trtllm-build of TensorRT-LLM 0.13.0 does not take --max_output_len"
        ),
        Example(
            "pip install tensorrt_llm==0.10.0\ntrtllm-build --checkpoint_dir c --max_seq_len 512",
            expect="trtllm-build of TensorRT-LLM 0.10.0 does not take --max_seq_len",
        ),
        Example(_REFUSED + "--max_output_len 512", expect="trtllm-build does not take --max_output_len"),
        Example(_REFUSED, expect="trtllm-build is given words that belong to no flag"),
        Example(
            "convert_checkpoint.py: error: unrecognized arguments: --qwen_type qwen2",
            expect="convert_checkpoint.py does not take --qwen_type",
        ),
        Example(
            "trtllm-build: error: argument --gemm_plugin: invalid choice: 'enable' (choose from 'auto', 'float16')",
            expect="trtllm-build refuses the value of --gemm_plugin",
        ),
        Example(_BUILD + "--max_seq_len 512 --use_fused_mlp enable", expect=None),
        Example("trtllm-build --checkpoint_dir c --max_output_len 512", expect=None),
        Example(_BUILD + "--gemm_plugin auto\npython convert_checkpoint.py --model_dir m --tp_size 2", expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/blob/main/docs/source/release-notes.md"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (found := fault(subject, EngineSign.FLAG_REFUSED)):
        return
    program, version = found.detail("program"), found.subject.facts.version_fact
    known = {symptom.details["name"]: symptom for symptom in found.seen if not symptom.logged}
    rows = list(known.items())[:4]
    told = [word.partition("=")[0] for word in found.detail("flags").split() if word.startswith("--")]
    flags = list(dict.fromkeys([*told, *(f"--{name}" for name in known)]))[:5]
    written = {setting.evidence: setting for setting in subject.settings.of(Origin.BUILD)}
    patch = [
        edits.rename(written.get(symptom.evidence), new)
        if (new := symptom.details["successor"])
        else edits.remove(written.get(symptom.evidence))
        for symptom in known.values()
        if symptom.details["successor"] or symptom.details["advice"].startswith("Remove")
    ]
    title = f"{program}{f' of {found.subject.runtime}' * bool(version)} does not take {listed(flags or ['them'])}"
    why = "Its flags change between releases, and differ between the examples; the command is for another version."
    fix = " ".join(f"--{name} {row.details['when']}. {row.details['advice']}." for name, row in rows)
    if not known and (reason := found.detail("reason")):
        title = f"{program} refuses the value of --{found.detail('flags')}"
        why, fix = f"It says: {reason}", f"Give it a value that `{program} --help` lists for this release."
    elif not flags:
        title = f"{program} is given words that belong to no flag"
        why = "A space after a line's closing backslash does this, and so does a value after a flag that takes none."
        fix = "Remove the stray words, and any space after a backslash."
    yield Problem(
        severity=found.severity,
        certainty=found.certainty,
        title=title,
        explanation=why,
        fix=fix
        or f"Remove it, or use the script and the README from the installed version's tag; see `{program} --help`.",
        evidence=[*found.seen, version],
        patch=patch if patch and len(patch) == len(known) else None,
    )
