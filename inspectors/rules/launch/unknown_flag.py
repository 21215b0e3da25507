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
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.launch import LaunchSign, LaunchTrait, OptionsFile, ServerCommand
from inspectors.runtimes import all_runtimes, get_runtime
from inspectors.runtimes.releases import releases_of

MOST_FLAGS = 5

_VLLM = "pip install vllm=={}\nvllm serve org/model --port 8000 {}\n".format
_SGLANG = "python -m sglang.launch_server --model-path org/model "
_FASTDEPLOY = "pip install fastdeploy-gpu==2.3.0\npython -m fastdeploy.entrypoints.openai.api_server --model m "
_TRT = "pip install tensorrt-llm==1.1.0\ntrtllm-serve org/model --extra_llm_api_options extra.yaml\n"


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _VLLM("0.19.0", "--disable-log-requests"),
        _VLLM("0.6.3", "--reasoning-parser deepseek_r1"),
        _VLLM("0.11.0", "--tensor-paralel-size 2"),
        _SGLANG + "--max-model-len 8192",
        _SGLANG + "--mem_fraction_static 0.8",
        "pip install sglang==1.0.1\n" + _SGLANG + "--tp 8 --dp 8 --enable-dp-attention",
        _FASTDEPLOY + "--load_choices default_v1",
        {"go.sh": _VLLM("0.19.0", "--config a.yaml"), "a.yaml": "max-model-len: 4096\nswap-space: 8\n"},
        {"go.sh": _TRT, "extra.yaml": "pytorch_backend_config:\n  print_iter_log: true\n"},
        "trtllm-serve org/model --gpu-memory-utilization 0.8",
        "vllm: error: unrecognized arguments: --task embed",
        "api_server.py: error: unrecognized arguments: --no-such-thing",
        "launch_server.py: error: ambiguous option: --cuda-graph could match --cuda-graph-max-bs, --cuda-graph-bs",
        "Usage: trtllm-serve serve [OPTIONS] MODEL\nError: No such option: --tensor-parallel-size",
        "TypeError: AsyncEngineArgs.__init__() got an unexpected keyword argument 'disable_log_requests'",
        "ValueError: LLM got invalid argument: pytorch_backend_config",
    ],
    silent=[
        _VLLM("0.8.5", "--disable-log-requests --no-enable-prefix-caching --max_model_len 4096 --gpu-memory-util 0.8"),
        _VLLM("0.11.0", "--guided-decoding-backend xgrammar"),
        _VLLM("0.99.0", "--brand-new --swap-space 4"),
        _VLLM("0.11.0", "--from-a-plugin 1 --compilation-config.level 3 -O3"),
        "vllm serve org/model --swap-space 4",
        _SGLANG + "--tp 2 --mem-frac 0.8",
        "pip install sglang==1.0.1\n" + _SGLANG + "--no-allow-private-media-hosts --no-mm-enable-dp-encoder",
        "pip install sglang==0.4.3\npython -m sglang.launch_server --model org/model --tp 2",
        _VLLM("0.19.0", "--swap-space 4") + "INFO:     Application startup complete.",
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/pull/4890"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = of_the_engine(subject)
    shown: dict[str, list[Symptom]] = {}
    for symptom in subject.symptoms(LaunchSign.FLAG_UNKNOWN, LaunchSign.KEYWORD_UNKNOWN, LaunchSign.FLAG_AMBIGUOUS):
        if symptom.logged or not was_accepted(subject):
            for name in _named(symptom):
                shown.setdefault(name, []).append(symptom)
    alarms = [alarm for name, seen in list(shown.items())[:MOST_FLAGS] if (alarm := _refused(subject, name, seen))]
    covered = {name.lstrip("-").replace("-", "_") for name in shown}
    for setting, flag in _untried(subject):
        if len(alarms) >= MOST_FLAGS:
            break
        is_new = setting.name not in covered and not is_taken(subject, flag)
        if is_new and (verdict := explain(subject, flag, refused=False)):
            covered.add(setting.name)
            alarms.append(_alarm(subject, setting.spelling, verdict, setting, []))
    yield from alarms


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
    if is_read and has_table and not subject.has(LaunchTrait.DROPS_UNKNOWN_OPTIONS) and not was_accepted(subject):
        for entry in (entry for file in subject.records(OptionsFile) for entry in file.entries):
            if entry.value is not False:
                yield entry, "--" + entry.name.replace("_", "-")


def _refused(subject: Subject, name: str, seen: list[Symptom]) -> Alarm | None:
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
        return _alarm(judge, name, verdict, written(judge, name), seen)._replace(folds=errors_beside(subject, seen))
    return _alarm(subject, name, verdict, written(subject, name), seen)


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


def _alarm(subject: Subject, name: str, verdict: Verdict, setting: Setting | None, seen: list[Symptom]) -> Alarm:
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
    return Alarm(
        ERROR,
        CERTAIN if any(each.logged for each in seen) else LIKELY,
        f"{runtime} has no {'flag' if name.startswith('-') else 'option'} {name}{verdict.reason}",
        "An unrecognised argument stops the server before it loads the model. Flags change between releases, so an "
        "upgrade or a moving image tag can break a command that used to work.",
        fix,
        [*seen, setting, subject.facts.version_fact],
        edit,
        errors_beside(subject, seen),
    )
