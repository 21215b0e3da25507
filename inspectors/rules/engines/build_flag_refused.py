"""trtllm-build or a converter is given a flag that its release does not have.

Flags came and went in nearly every release, so a command from a guide often fits another version. Where the release is
known, the finding comes before the build is run.
"""

from collections.abc import Iterator
from typing import NamedTuple

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.builds import BUILDER, CONVERTER, for_builds, pending_steps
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
    rule,
)
from inspectors.facts.fact import Facts
from inspectors.facts.keys import Key
from inspectors.facts.settings import Setting
from inspectors.facts.symptom import detail
from inspectors.facts.topics.engines import BuildStep
from inspectors.facts.units import listed
from inspectors.facts.versions import Span, release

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
)

_BUILD = "pip install tensorrt_llm==0.13.0\ntrtllm-build --checkpoint_dir c "
_REFUSED = "trtllm-build: error: unrecognized arguments: "

_UNIFIED = "0.8"
"""From here on, trtllm-build no longer took the flags of the per-model build.py scripts."""
MAX_FLAGS_SHOWN = 5


class FlagChange(NamedTuple):
    """The releases that lack a flag, and what to do in them."""

    lacking: Span
    advice: str
    successor: str = ""
    can_be_removed: bool = False
    program: str = BUILDER


def _removed(since: str, reason: str = "", program: str = BUILDER) -> FlagChange:
    advice = f"Remove it: {reason}" if reason else "Remove it"
    return FlagChange(Span(since), advice, can_be_removed=True, program=program)


def _renamed(since: str, successor: str) -> FlagChange:
    return FlagChange(Span(since), f"Use {successor} instead", successor)


def _moved_to_converter(since: str) -> FlagChange:
    return FlagChange(Span(since), "Give it to convert_checkpoint.py or quantize.py instead: the checkpoint decides it")


_CHANGES = {
    "use_gpt_attention_plugin": _renamed(_UNIFIED, "--gpt_attention_plugin"),
    "use_gemm_plugin": _renamed(_UNIFIED, "--gemm_plugin"),
    "enable_context_fmha": _removed(_UNIFIED, "it is on by default"),
    "use_inflight_batching": _removed(_UNIFIED, "it is on by default"),
    "model_dir": _moved_to_converter(_UNIFIED),
    "dtype": _moved_to_converter(_UNIFIED),
    "use_weight_only": _moved_to_converter(_UNIFIED),
    "int8_kv_cache": _moved_to_converter(_UNIFIED),
    "fp8_kv_cache": _moved_to_converter(_UNIFIED),
    "world_size": _removed("0.9", "the checkpoint's --tp_size and --pp_size decide the number of ranks"),
    "strongly_typed": _removed("0.11", "every network is strongly typed now"),
    "weight_only_precision": _moved_to_converter("0.11"),
    "attention_qk_half_accumulation": _removed("0.11"),
    "use_context_fmha_for_generation": _removed("0.11"),
    "max_output_len": FlagChange(
        Span("0.12"), "Replace it with --max_seq_len, set to the longest input plus the longest output"
    ),
    "use_custom_all_reduce": _removed("0.12", "the runtime chooses the all-reduce itself"),
    "multi_block_mode": _removed("0.12", "it is a setting of the runtime now"),
    "context_fmha_fp32_acc": _removed("0.12", "it is a setting of the runtime now"),
    "tp_size": _moved_to_converter("0.12"),
    "pp_size": _moved_to_converter("0.12"),
    "cp_size": _moved_to_converter("0.12"),
    "builder_opt": _removed("0.14"),
    "builder_force_num_profiles": FlagChange(
        Span("0.15"), "Set the BUILDER_FORCE_NUM_PROFILES environment variable instead"
    ),
    "enable_xqa": _removed("0.16", "the runtime chooses XQA kernels itself"),
    "use_embedding_sharing": _removed("0.16", "sharing is automatic", program=CONVERTER),
    "max_seq_len": FlagChange(Span(before="0.11"), "Use --max_input_len and --max_output_len, or upgrade to 0.11"),
    "kv_cache_type": FlagChange(Span(before="0.13"), "Use --paged_kv_cache enable, or upgrade to 0.13"),
}
_TAKES_A_VALUE_SINCE = {
    "remove_input_padding": _UNIFIED,
    "paged_kv_cache": _UNIFIED,
    "use_paged_context_fmha": _UNIFIED,
    "context_fmha": _UNIFIED,
    "use_fused_mlp": "0.13",
}


class RefusedFlag(NamedTuple):
    name: str
    change: FlagChange
    written: Setting | None
    is_sure: bool

    @property
    def fix(self) -> str:
        since, before = self.change.lacking
        when = f"changed in {since}" if since else f"came in {before}"
        return f"--{self.name} {when}. {self.change.advice}."

    @property
    def edit(self) -> edits.Edit | None:
        if self.change.successor:
            return edits.rename(self.written, self.change.successor)
        return edits.remove(self.written) if self.change.can_be_removed else None


def _change_of(step: BuildStep, name: str) -> FlagChange | None:
    if step.program == BUILDER and name in _TAKES_A_VALUE_SINCE and step.flags[name].value is True:
        return FlagChange(
            Span(_TAKES_A_VALUE_SINCE[name]), f"Write --{name} enable: it takes a value", f"--{name} enable"
        )
    change = _CHANGES.get(name)
    return change if change and change.program == step.program else None


def _may_lack(facts: Facts, change: FlagChange) -> bool:
    lacks = change.lacking.covers(facts.releases)
    if change.lacking.since == _UNIFIED:
        return lacks is not False
    # A development build may come before or after its release's change.
    is_in_flux = "dev" in (facts.version or "") and release(facts.version) in map(release, change.lacking)
    return bool(lacks and facts.version and not is_in_flux)


def _refused_flags(subject: Subject) -> list[RefusedFlag]:
    """A flag that the log names is explained whatever the release. The sure ones come first."""
    words = [word for line in subject.confirmed for word in line.details.get("flags", "").split()]
    logged = {word.partition("=")[0].strip("-") for word in words}
    steps = subject.records(BuildStep) if subject.confirmed else pending_steps(subject)
    facts, refused = subject.facts, {}
    for step in steps:
        for name, flag in step.flags.items():
            change = _change_of(step, name)
            if change and (name in logged or _may_lack(facts, change)):
                surely_lacks = bool(facts.stated(Key.RUNTIME_VERSION) and change.lacking.covers(facts.releases))
                refused[name] = RefusedFlag(name, change, flag, is_sure=name in logged or surely_lacks)
    for name in sorted(logged - {name for step in steps for name in step.flags}):
        if name in _CHANGES and _CHANGES[name].program == subject.field("program"):
            refused[name] = RefusedFlag(name, _CHANGES[name], None, is_sure=True)
    return sorted(refused.values(), key=lambda flag: not flag.is_sure)


@rule(
    confirmed_by=[FLAG_REFUSED],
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
    subject = for_builds(subject)
    refused = _refused_flags(subject)
    if not (subject.confirmed or refused):
        return
    program, version = subject.field("program") or refused[0].change.program, subject.facts.version_fact
    words = (detail(subject.confirmed, "flags") or "").split()
    flags = [word.partition("=")[0] for word in words if word.startswith("--")]
    flags = list(dict.fromkeys([*flags, *(f"--{flag.name}" for flag in refused)]))
    if not refused and (reason := detail(subject.confirmed, "reason")):
        title, explanation = f"{program} refuses the value of --{subject.field('flags')}", f"It says: {reason}"
        fix = f"Give it a value that `{program} --help` lists for this release."
    elif not flags:
        title = f"{program} is given words that belong to no flag"
        explanation = (
            "A space after a line's closing backslash does this, and so does a value after a flag that takes none."
        )
        fix = "Remove the stray words, and any space after a backslash."
    else:
        tool = f"{program} of {subject.runtime}" if version else program
        title = f"{tool} does not take {listed(flags[:MAX_FLAGS_SHOWN])}"
        explanation = (
            "Its flags change between releases, and differ between the examples; the command is for another version."
        )
        fix = " ".join(flag.fix for flag in refused[:MAX_FLAGS_SHOWN])
        fix = (
            fix
            or f"Remove it, or use the script and the README from the installed version's tag; see `{program} --help`."
        )
    is_sure = subject.confirmed or refused[0].is_sure
    yield Problem(
        severity=ERROR if is_sure else WARNING,
        certainty=LIKELY if is_sure else POSSIBLE,
        title=title,
        explanation=explanation,
        fix=fix,
        evidence=[*(flag.written for flag in refused), version],
        patch=[flag.edit for flag in refused],
    )
