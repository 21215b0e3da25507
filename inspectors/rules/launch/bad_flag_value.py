"""A flag has a value that the server cannot parse.

The value is not one of the flag's choices, is JSON that the shell or a typing slip has broken, is in a form that this
release does not take, or is given to a switch that takes none.
"""

import ast
import json
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.commands import of_the_engine, untried_flags, written
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.launch import LaunchSign, LaunchTrait, ServerCommand
from inspectors.facts.topics.requests import RequestSign
from inspectors.runtimes.releases import releases_of
from inspectors.runtimes.spelling import closest_name

LONGEST_VALUE = 2000
MOST_VALUES = 5

_TRUTHS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}
_STRAY = (" true", " false")
_PAIRS = re.compile(r"\w+=\d{1,6}(?:,\w+=\d{1,6})*")
_SERVE = "pip install vllm==0.11.0\nvllm serve org/model "


class _Fault(NamedTuple):
    problem: str
    fix: str
    edit: Edit | None = None


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "vllm serve org/model --enable-auto-tool-choice --tool-call-parser qwen25",
        _SERVE + "--limit-mm-per-prompt image=2,video=0 --port 1",
        _SERVE + "--dtype bf16",
        _SERVE + "--kv-cache-dtype int8",
        _SERVE + "--kv-cache-dtype float16",
        _SERVE + "--trust-remote-code True",
        _SERVE + "--enforce-eager=False --port 1",
        _SERVE + """--hf-overrides "{'tie_word_embeddings': True}" """,
        _SERVE + """--hf-overrides '{"a": 1,}' """,
        {"go.sh": _SERVE + """--limit-mm-per-prompt {"image":2}\n"""},
        """pip install vllm==0.7.3\nvllm serve org/model --limit-mm-per-prompt '{"image": 2}'""",
        "python -m sglang.launch_server --model org/model --kv-cache-dtype fp8",
        "vllm serve: error: argument --load-format: invalid choice: 'safetensor' (choose from 'auto', 'safetensors')",
        "api_server.py: error: argument --tensor-parallel-size/-tp: expected one argument",
        "api_server.py: error: argument --limit-mm-per-prompt: Value image=4 cannot be converted to <function loads>.",
        "launch_server.py: error: argument --context-length: invalid int value: '32k'",
        "Error: Invalid value for '--backend': 'torch' is not one of 'pytorch', 'trt'.",
    ],
    silent=[
        "vllm serve org/model --tool-call-parser qwen3\nKeyError: 'invalid tool call parser: qwen3 (chose from { a })'",
        "vllm serve org/model --tool-parser-plugin own.py --tool-call-parser qwen25",
        _SERVE + """--limit-mm-per-prompt '{"image": 2}' --dtype bfloat16 --trust-remote-code""",
        "pip install vllm==0.7.3\nvllm serve org/model --limit-mm-per-prompt image=2 --enable-chunked-prefill=False",
        _SERVE + """--limit-mm-per-prompt {"image":2}""",
        _SERVE + """--hf-overrides '{"a": ${A}}' --served-model-name {name}""",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = of_the_engine(subject)
    logged = subject.symptoms(LaunchSign.VALUE_REFUSED)[:MOST_VALUES]
    strays = [each for each in subject.symptoms(LaunchSign.FLAG_UNKNOWN) if each.details["words"].lower() in _STRAY]
    faults = {flag.name: (flag, fault) for flag in untried_flags(subject) if (fault := _foresee(subject, flag))}
    for symptom in logged:
        spelling = max(symptom.details["flag"].split("/"), key=lambda each: each.startswith("--"))
        setting = written(subject, spelling)
        known = faults.pop(setting.name, None) if setting else None
        yield _alarm(subject, spelling, known[1] if known else _from_log(spelling, symptom), setting, [symptom])
    for flag, fault in list(faults.values())[:MOST_VALUES]:
        yield _alarm(subject, flag.spelling, fault, flag, strays if flag.text.lower() in _TRUTHS else [])
    if strays and not faults:
        fault = _Fault("takes no value", "Write the switch alone to turn it on, and leave it out to keep it off.")
        yield _alarm(subject, f"A switch that is followed by{strays[0].details['words']}", fault, None, strays)


def _alarm(subject: Subject, name: str, fault: _Fault, setting: Setting | None, seen: list[Symptom]) -> Alarm:
    return Alarm(
        ERROR,
        CERTAIN if seen else LIKELY,
        f"{name} {fault.problem}",
        f"The value is invalid, so {subject.runtime} stops while it parses its arguments.",
        fault.fix,
        [*seen, setting],
        fault.edit,
    )


def _replace(flag: Setting, value: str) -> Edit | None:
    old = flag.evidence.text.partition(flag.spelling)[2]
    return Edit(flag.evidence, re.escape(flag.spelling + old), lambda found: f"{flag.spelling}{old[:1]}{value}")


def _pairs_as_json(pairs: str) -> str:
    return _shell_json({name: int(count) for name, count in re.findall(r"(\w+)=(\d{1,6})", pairs)})


def _shell_json(value: object) -> str:
    """A space after a colon would break a Compose command that YAML reads without quotes."""
    return shlex.quote(json.dumps(value, separators=(",", ":")))


def _foresee(subject: Subject, flag: Setting) -> _Fault | None:
    if not isinstance(flag.value, str) or flag.unresolved or len(flag.value) > LONGEST_VALUE:
        return None
    value, table = flag.value, releases_of(subject.deployment.runtime)
    has_plugin = flag.name.endswith("_parser") and subject.settings.get(
        "tool_parser_plugin reasoning_parser_plugin", Origin.LAUNCH
    )
    is_logged = flag.name.endswith("_parser") and subject.symptoms(RequestSign.PARSER_UNUSABLE)  # another rule's
    if not (has_plugin or is_logged) and (word := table.advice.values.get(flag.name, {}).get(value)):
        return _Fault(f"has no choice named {value}", f"Use {flag.spelling} {word}.", edits.change(flag, word))
    if table.lacks_value(flag.name, value, subject.facts.version):
        return _Fault(f"has no choice named {value} in this release", "Leave the flag out, or upgrade: it came later.")
    if flag.name == "limit_mm_per_prompt":
        if _PAIRS.fullmatch(value) and subject.has(LaunchTrait.REFUSES_PAIRS_FOR_JSON):
            new = _pairs_as_json(value)
            return _Fault(f"takes JSON in this release, not {value}", f"Write it as {new}.", _replace(flag, new))
        if value.startswith("{") and subject.has(LaunchTrait.REFUSES_JSON_FOR_PAIRS):
            new = ",".join(map("=".join, re.findall(r"(\w+)\W+(\d+)", value)))
            return _Fault("takes KEY=VALUE in this release, not JSON", f"Write it as {new}.", _replace(flag, new))
    return _switch_with_value(subject, flag) if value.lower() in _TRUTHS else _broken_json(flag, value)


def _switch_with_value(subject: Subject, flag: Setting) -> _Fault | None:
    switches, name = releases_of(subject.deployment.runtime).switches, "--" + flag.name.replace("_", "-")
    # Where no model comes first, a stray word may be taken for it.
    has_model = all(len(command.arguments) > 1 for command in subject.records(ServerCommand))
    attached, is_strict = "=" in flag.evidence.text, has_model or not subject.has(LaunchTrait.MODEL_MAY_COME_LAST)
    if not (switches.always(name) or switches.has(name, subject.facts.version)) or not (attached or is_strict):
        return None
    problem = f"is a switch, and takes no value such as {flag.text}"
    if _TRUTHS[flag.text.lower()]:
        bare = Edit(flag.evidence, rf"""({re.escape(flag.spelling)})[ =]+(["']?){flag.text}\2""", r"\1")
        return _Fault(problem, f"Write {flag.spelling} alone.", bare)
    if (negated := f"--no-{name[2:]}") in switches.possible(subject.facts.version):
        return _Fault(problem, f"Leave it out, or write {negated} if it is on by default.")
    return _Fault(problem, "Leave it out.")


def _broken_json(flag: Setting, value: str) -> _Fault | None:
    """Quotes are judged only where the shell will see them: a paste or a process list may have lost its own."""
    raw = flag.evidence.text.partition(flag.spelling)[2][1:]
    is_whole = value.startswith("{") and value.endswith("}") and value.count("{") == value.count("}") and ":" in value
    is_sketch = "..." in value or re.search(r":\s*<\w+>", value)
    if not is_whole or is_sketch or "\\" in raw or flag.name == "compilation_config" or _is_json(value):
        return None
    mended = raw if _is_json(raw) else raw[1:-1] if _is_json(raw[1:-1]) else None
    if mended:
        if not flag.evidence.source.endswith(".sh"):
            return None
        fix = f"Put the JSON in single quotes: {shorten(shlex.quote(mended), 200)}."
        return _Fault("is not valid JSON once the shell has taken its quotes", fix, _replace(flag, shlex.quote(mended)))
    if raw[:1] not in "'\"" or raw[1:-1] != value:
        return None
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        new = _shell_json(ast.literal_eval(value))
        return _Fault("is not valid JSON", f"Write it as {shorten(new, 200)}.", _replace(flag, new))
    return _Fault("is not valid JSON", "Put every key in double quotes, and the whole in single quotes.")


def _is_json(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        return isinstance(json.loads(text), dict)
    return False


def _from_log(spelling: str, symptom: Symptom) -> _Fault:
    problem = symptom.details["problem"]
    if choice := re.search(r"'([^']*)' (?:\(choose from|is not one of|is not(?= ')) ?(.*)", problem):
        choices = re.findall(r"[\w.-]+", choice[2].rstrip("."))
        close = closest_name(choice[1], choices, 0.6)
        fix = f"Use {close}" if close else f"Use one of {shorten(', '.join(choices), 250)}"
        return _Fault(f"has no choice named {choice[1]} in this release", f"{fix}, or upgrade if the choice is newer.")
    if ("expected" in problem and "argument" in problem) or problem.endswith("''"):
        return _Fault("has no value", "Give it one. If a variable supplies it, that variable is empty or unset.")
    if "ignored explicit argument" in problem:
        return _Fault("is a switch, and takes no value", f"Write {spelling} alone, or leave it out.")
    if pairs := re.search(rf"Value ({_PAIRS.pattern}) cannot", problem):
        return _Fault(f"takes JSON in this release, not {pairs[1]}", f"Write it as {_pairs_as_json(pairs[1])}.")
    if "KEY=VALUE" in problem:
        return _Fault("takes KEY=VALUE in this release, not JSON", "Write it as image=2,video=0.")
    if number := re.match(r"invalid (?:\w*int\w*|float) value: (.{1,60})", problem):
        return _Fault(f"takes a number, not {number[1]}", "Write the number out in digits, with nothing after it.")
    if re.search(r"loads|JSON|json", problem):
        fix = "Put every key in double quotes, and the whole in single quotes so that the shell keeps them."
        return _Fault("is not valid JSON as the server receives it", fix)
    return _Fault(f"has a value that is refused: {shorten(problem, 160)}", "Correct it. --help gives its form.")
