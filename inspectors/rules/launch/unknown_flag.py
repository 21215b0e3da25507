"""The server is given a flag or an option that its release does not have.

The flag was removed or renamed, is newer than the release, is misspelt, or belongs to another runtime or to Docker.
For vLLM, SGLang and FastDeploy this is foretold from a table of each release's flags. Where the version is unknown or
beyond that table, only a flag that no release has had is judged.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.commands import errors_beside, of_the_engine, untried_flags, was_accepted, written
from inspectors.diagnosis.context.flags import Verdict, explain, is_taken
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.launch import LaunchSign, OptionsFile, ServerCommand
from inspectors.facts.versions import Span
from inspectors.runtimes import all_runtimes, get_runtime
from inspectors.runtimes.releases import releases_of

FLAG_AMBIGUOUS = Message(
    Wording("error: ambiguous option: ", then=r"(?P<flag>[\w-]+)\S* could match (?P<matches>.+)"),
    sign=LaunchSign.FLAG_AMBIGUOUS,
)
DROPS_UNKNOWN_OPTIONS = {"fastdeploy": Span()}

MOST_FLAGS = 5

_VLLM = "pip install vllm=={}\nvllm serve org/model --port 8000 {}\n".format
_SGLANG = "python -m sglang.launch_server --model-path org/model "
_FASTDEPLOY = "pip install fastdeploy-gpu==2.3.0\npython -m fastdeploy.entrypoints.openai.api_server --model m "
_TRT = "pip install tensorrt-llm==1.1.0\ntrtllm-serve org/model --extra_llm_api_options extra.yaml\n"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_VLLM("0.19.0", "--disable-log-requests"), expect="vLLM 0.19.0 has no flag --disable-log-requests"),
        Example(_VLLM("0.6.3", "--reasoning-parser deepseek_r1"), expect="vLLM 0.6.3 has no flag --reasoning-parser"),
        Example(_VLLM("0.11.0", "--tensor-paralel-size 2"), expect="vLLM 0.11.0 has no flag --tensor-paralel-size"),
        Example(_SGLANG + "--max-model-len 8192", expect="SGLang has no flag --max-model-len"),
        Example(_SGLANG + "--mem_fraction_static 0.8", expect="SGLang has no flag --mem_fraction_static"),
        Example(
            "pip install sglang==1.0.1\n" + _SGLANG + "--tp 8 --dp 8 --enable-dp-attention",
            expect="SGLang 1.0.1 has no flag --enable-dp-attention",
        ),
        Example(_FASTDEPLOY + "--load_choices default_v1", expect="FastDeploy 2.3.0 has no flag --load_choices"),
        Example(
            {"go.sh": _VLLM("0.19.0", "--config a.yaml"), "a.yaml": "max-model-len: 4096\nswap-space: 8\n"},
            expect="vLLM 0.19.0 has no option swap-space: it was removed after 0.17.0",
        ),
        Example(
            {"go.sh": _TRT, "extra.yaml": "pytorch_backend_config:\n  print_iter_log: true\n"},
            expect="TensorRT-LLM 1.1.0 has no option pytorch_backend_config",
        ),
        Example(
            "trtllm-serve org/model --gpu-memory-utilization 0.8",
            expect="TensorRT-LLM has no flag --gpu-memory-utilization",
        ),
        Example(
            "vllm: error: unrecognized arguments: --task embed",
            expect="vLLM has no flag --task: it was removed after 0.12.0",
        ),
        Example(
            "api_server.py: error: unrecognized arguments: --no-such-thing",
            expect="This release of the server has no flag --no-such-thing",
        ),
        Example(
            "launch_server.py: error: ambiguous option: --cuda-graph could match --cuda-graph-max-bs, --cuda-graph-bs",
            expect="SGLang has no flag --cuda-graph: it is the start of several flags",
        ),
        Example(
            "Usage: trtllm-serve serve [OPTIONS] MODEL\nError: No such option: --tensor-parallel-size",
            expect="TensorRT-LLM has no flag --tensor-parallel-size: it is a flag of vLLM",
        ),
        Example(
            "TypeError: AsyncEngineArgs.__init__() got an unexpected keyword argument 'disable_log_requests'",
            expect="vLLM has no option disable_log_requests: it was removed after 0.16.0",
        ),
        Example(
            "ValueError: LLM got invalid argument: pytorch_backend_config",
            expect="TensorRT-LLM has no option pytorch_backend_config",
        ),
        Example(
            _VLLM(
                "0.8.5", "--disable-log-requests --no-enable-prefix-caching --max_model_len 4096 --gpu-memory-util 0.8"
            ),
            expect=None,
        ),
        Example(_VLLM("0.11.0", "--guided-decoding-backend xgrammar"), expect=None),
        Example(_VLLM("0.99.0", "--brand-new --swap-space 4"), expect=None),
        Example(_VLLM("0.11.0", "--from-a-plugin 1 --compilation-config.level 3 -O3"), expect=None),
        Example("vllm serve org/model --swap-space 4", expect=None),
        Example(_SGLANG + "--tp 2 --mem-frac 0.8", expect=None),
        Example(
            "pip install sglang==1.0.1\n" + _SGLANG + "--no-allow-private-media-hosts --no-mm-enable-dp-encoder",
            expect=None,
        ),
        Example("pip install sglang==0.4.3\npython -m sglang.launch_server --model org/model --tp 2", expect=None),
        Example(_VLLM("0.19.0", "--swap-space 4") + "INFO:     Application startup complete.", expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/pull/4890"],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = of_the_engine(subject)
    shown: dict[str, list[Symptom]] = {}
    for symptom in subject.symptoms(LaunchSign.FLAG_UNKNOWN, LaunchSign.KEYWORD_UNKNOWN, LaunchSign.FLAG_AMBIGUOUS):
        if symptom.logged or not was_accepted(subject):
            for name in _named(symptom):
                shown.setdefault(name, []).append(symptom)
    problems = [
        problem for name, seen in list(shown.items())[:MOST_FLAGS] if (problem := _refused(subject, name, seen))
    ]
    covered = {name.lstrip("-").replace("-", "_") for name in shown}
    for setting, flag in _untried(subject):
        if len(problems) >= MOST_FLAGS:
            break
        is_new = setting.name not in covered and not is_taken(subject, flag)
        if is_new and (verdict := explain(subject, flag, refused=False)):
            covered.add(setting.name)
            problems.append(_problem(subject, setting.spelling, verdict, setting, []))
    yield from problems


def _named(symptom: Symptom) -> list[str]:
    details = symptom.details
    if "words" in details:
        return re.findall(r"(?<!\S)--?[A-Za-z][\w.-]{0,80}", details["words"])
    return [name] if (name := details.get("name") or details.get("flag")) else []


def _untried(subject: Subject) -> Iterator[tuple[Setting, str]]:
    """Each with the flag that the parser will see. An entry that is false becomes no flag."""
    for flag in untried_flags(subject):
        if re.fullmatch(r"--[\w.-]+", flag.spelling):
            yield flag, flag.spelling
    is_read = subject.settings.get("config", Origin.LAUNCH) or subject.deployment.kinds == {"options file"}
    has_table = any(releases_of(subject.deployment.runtime).flags)
    if is_read and has_table and not subject.has(DROPS_UNKNOWN_OPTIONS) and not was_accepted(subject):
        for entry in (entry for file in subject.records(OptionsFile) for entry in file.entries):
            if entry.value is not False:
                yield entry, "--" + entry.name.replace("_", "-")


def _refused(subject: Subject, name: str, seen: list[Symptom]) -> Problem | None:
    flag, table = (
        name if name.startswith("-") else "--" + name.replace("_", "-"),
        releases_of(subject.deployment.runtime),
    )
    if matches := seen[0].details.get("matches"):
        verdict = Verdict(": it is the start of several flags", f"Write one of them in full: {shorten(matches, 200)}.")
    elif "words" in seen[0].details and (table.flags.always(flag) or table.flags.has(flag, subject.facts.version)):
        return None  # the flag exists, so it is the command that is broken
    else:
        judge = subject if name.startswith("-") else _owner(subject, flag)
        verdict = explain(judge, flag, refused=True) or Verdict("", "Remove it.")
        return _problem(judge, name, verdict, written(judge, name), seen)._replace(folds=errors_beside(subject, seen))
    return _problem(subject, name, verdict, written(subject, name), seen)


def _owner(subject: Subject, flag: str) -> Subject:
    """A model server's log may hold the error of a runtime that it loads, and a bare traceback may show no runtime."""
    deployment = subject.deployment
    if deployment.runtime and get_runtime(deployment.runtime).serves_llm:
        return subject
    if peer := next((each for each in deployment.peers if each.records_of(OptionsFile)), None):
        return of_the_engine(Subject(peer))
    owners = [name for name in all_runtimes() if flag in releases_of(name).flags]
    runtime = owners[0] if len(owners) == 1 else None
    return Subject(replace(deployment, runtime=runtime, host=None))


def _is_given_too(subject: Subject, spelling: str, beside: Setting | None) -> bool:
    same_name = subject.settings.all(spelling.lstrip("-").replace("-", "_"), Origin.LAUNCH)
    return any(other.evidence != beside.evidence for other in same_name) if beside else False


def _has_more_values(subject: Subject, flag: str) -> bool:
    """The edit removes one value, and would leave the others as stray arguments. The model may come last."""
    for command in subject.records(ServerCommand):
        words = [word for word, _ in command.words]
        following = words[words.index(flag) + 1 :] if flag in words else []
        values = takewhile(lambda word: not word.startswith("-"), following)
        if sum(value != subject.facts.text(Key.MODEL_PATH) for value in values) > 1:
            return True
    return False


def _problem(subject: Subject, name: str, verdict: Verdict, setting: Setting | None, seen: list[Symptom]) -> Problem:
    edit: Edit | None = None
    fix, rename = verdict.fix, verdict.rename
    if rename and not name.startswith("-"):
        rename = rename.lstrip("-").replace("-", "-" if "-" in name else "_")
        fix = f"Use {rename}."
    if rename:
        # Where the right flag is given too, the renamed one could override it.
        edit = None if _is_given_too(subject, rename, setting) else edits.rename(setting, rename)
    elif fix.startswith(("Remove it:", "Remove it.")) and not _has_more_values(subject, name):
        edit = edits.remove(setting)
    runtime = subject.runtime if subject.deployment.runtime else "This release of the server"
    return error(
        certainty=CERTAIN if any(each.logged for each in seen) else LIKELY,
        title=f"{runtime} has no {'flag' if name.startswith('-') else 'option'} {name}{verdict.reason}",
        explanation="An unrecognised argument stops the server before it loads the model. Flags change between "
        "releases, so an upgrade or a moving image tag can break a command that used to work.",
        fix=fix,
        evidence=[*seen, setting, subject.facts.version_fact],
        patch=edit,
        folds=errors_beside(subject, seen),
    )
