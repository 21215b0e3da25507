"""The launch command does not reach the server as the words that were meant.

A line lacks its backslash, or has a space or a comment after it. A flag begins with a typographic dash. A flag and its
value are one item of a list. Or the words repeat what the image's entry point already runs.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.commands import untried_flags, was_accepted
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.launch import FLAG_UNKNOWN
from inspectors.facts.fact import Evidence
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.containers import Container
from inspectors.facts.topics.launch import ServerCommand
from inspectors.runtimes.releases import releases_of

FLAG_RUN_AS_COMMAND = Message(
    Wording(": command not found", pattern=r"(?<![\w-])(?P<flag>--[a-z][\w-]+)\S{0,200}: command not"),
    Wording("command not found: --", pattern=r"not found: (?P<flag>--[a-z][\w-]+)"),
)

MAX_FINDINGS = 3

_DASHED = re.compile(r"(?<!\S)-?[\u2010-\u2015\u2212][-\u2010-\u2015]?([a-z]+[a-z_-]+)")
_PROGRAM = re.compile(r"\s*(?:\S*/)?(?:vllm|serve|python3?|bash|sh|-m)(?:\s|$)")
_REFUSED = "api_server.py: error: unrecognized arguments:"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            {"go.sh": "vllm serve org/model \\ \n  --port 8000\n"},
            expect="Line 1 has a space after its backslash, so the command ends there",
        ),
        Example(
            {"go.sh": "vllm serve org/model \\\n  --port 8000\n  --max-model-len 4096\n"},
            expect="Line 2 has no backslash at its end, so the command ends there",
        ),
        Example(
            {"go.sh": "vllm serve org/model \\\n  --port 8000 \\\n  # --enforce-eager \\\n  --max-model-len 4096\n"},
            expect="Line 3 holds a comment inside a continued command",
        ),
        Example(
            "vllm serve org/model --port 8000 \u2013max-model-len 4096\n",
            expect="–max-model-len begins with a typographic dash, not two hyphens",
        ),
        Example(
            'vllm serve org/model "--tensor-parallel-size 2"\n',
            expect="--tensor-parallel-size and its value are passed as one argument",
        ),
        Example(
            "go.sh: line 4: --max-model-len: command not found", expect="The shell ran --max-model-len as a command"
        ),
        Example(
            f"{_REFUSED} vllm serve org/model",
            expect="The arguments repeat the program that the image's entry point already",
        ),
        Example(f"{_REFUSED}  ", expect="The server is given a blank argument or a stray backslash"),
        Example(
            "vllm: error: unrecognized arguments: --tensor-parallel-size 2",
            expect="A flag and its value reach the server as one argument",
        ),
        Example({"go.sh": "vllm serve org/model \\\n  --port 8000\n"}, expect=None),
        Example(
            {"go.sh": 'ARGS=(\n  vllm serve org/model\n  --port 8000\n)\n"${ARGS[@]}"\nvllm serve a/b --port 1\n'},
            expect=None,
        ),
        Example({"go.sh": "CMD=(vllm serve org/model\n  --port 8000)\nvllm serve a/b --port 1\n"}, expect=None),
        Example({"go.sh": "cat > a.yaml <<EOF\ncommand: >\n  vllm serve org/model\n  --port 8000\nEOF\n"}, expect=None),
        Example({"go.sh": "vllm serve org/model \\\n  --port 8000 `# a remark` \\\n  --seed 1\n"}, expect=None),
        Example("vllm serve org/model\n  --port 8000\n", expect=None),
        Example("vllm serve org/model --port 8000 \u2014 and it works\n", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_first_engine()
    ran, strays = subject.symptoms(FLAG_RUN_AS_COMMAND), list(_strays(subject))
    problems = list(_predicted(subject, [*ran, *strays]))
    yield from problems[:MAX_FINDINGS]
    if ran and not problems:
        yield _problem(
            f"The shell ran {ran[0].details['flag']} as a command: the line before it is not continued",
            "End that line with a backslash, with no space or comment after it.",
            ran,
        )
    # Where the container's own list of arguments is at hand, its rules judge the items.
    is_listed = any(each.direct for each in subject.records(Container))
    if strays and not problems and not (is_listed and strays[0].details["words"].lstrip().startswith("--")):
        yield _from_log(strays)


def _strays(subject: Subject) -> Iterator[Symptom]:
    """Refused words that are not simply an unknown flag with its value."""
    flags = releases_of(subject.deployment.runtime).flags
    for symptom in subject.symptoms(FLAG_UNKNOWN):
        words = symptom.details["words"]
        named = re.findall(r"(?<!\S)--?[A-Za-z][\w.-]*", words)
        exist = all(flags.always(flag) or flags.has(flag, subject.facts.version) for flag in named)
        if (exist or _PROGRAM.match(words)) and words.strip().lower() not in ("true", "false"):
            yield symptom


def _problem(
    title: str, fix: str, seen: list[Symptom], at: Evidence | Symptom | None = None, edit: edits.Edit | None = None
) -> Problem:
    explanation = "The server gets other arguments than were meant, and refuses them or starts without the rest."
    return error(
        certainty=CERTAIN if seen else LIKELY,
        title=title,
        explanation=explanation,
        fix=fix,
        evidence=[*seen, at],
        patch=edit,
    )


def _predicted(subject: Subject, seen: list[Symptom]) -> Iterator[Problem]:
    if was_accepted(subject, FLAG_RUN_AS_COMMAND):
        return
    for symptom in subject.symptoms(Sign.LINE_NOT_CONTINUED):
        yield _line_not_continued(symptom, seen)
    flags = releases_of(subject.deployment.runtime).flags
    for command in subject.records(ServerCommand):
        for word, line in command.words:
            if (found := _DASHED.match(word)) and (flag := f"--{found[1]}").replace("_", "-") in flags:
                at = Evidence(command.evidence.source, line, word)
                edit = edits.Edit(at, re.escape(found[0]), flag)
                title = f"{found[0]} begins with a typographic dash, not two hyphens"
                yield _problem(title, f"Type it again as {flag}.", seen, at, edit)
    for setting in untried_flags(subject, FLAG_RUN_AS_COMMAND):
        name, space, _ = setting.spelling.partition(" ")
        if space and name in flags and "$" not in setting.evidence.text and setting.spelling.count(" ") == 1:
            title = f"{name} and its value are passed as one argument"
            edit = edits.Edit(setting.evidence, rf"{re.escape(name)} ", f"{name}=")
            yield _problem(title, "Join them with =, or make them two items.", seen, setting.evidence, edit)


def _line_not_continued(line: Symptom, seen: list[Symptom]) -> Problem:
    if line.details["fault"] == "space":
        fault, fix = "has a space after its backslash", "Remove the space, so that the backslash ends the line."
    elif line.details["fault"] == "comment":
        fault, fix = "holds a comment inside a continued command", "Move the comment above the command."
    else:
        fault, fix = "has no backslash at its end", "End the line with a space and a backslash."
    at = line.evidence
    edit = edits.Edit(at, r"[ \t]*\\?[ \t]*(?=\r?\n)", lambda found: " \\") if "#" not in at.text else None
    return _problem(f"Line {at.line} {fault}, so the command ends there", fix, seen, line, edit)


def _from_log(seen: list[Symptom]) -> Problem:
    words = seen[0].details["words"]
    shown = shorten(words.strip(), 80)
    if not words.strip(" \\"):
        title = "The server is given a blank argument or a stray backslash"
        fix = "Remove any space after a line's backslash, and any empty quoted variable. YAML needs no backslashes."
    elif dashed := _DASHED.search(words):
        title, fix = f"{dashed[0]} begins with a typographic dash", f"Type it again as --{dashed[1]}."
    elif _PROGRAM.match(words):
        title = f"The arguments repeat the program that the image's entry point already runs: {shown}"
        fix = "Pass only the model and the flags, or replace the entry point (--entrypoint; `command:` in Kubernetes)."
    elif words.lstrip().startswith("-"):
        title = f"A flag and its value reach the server as one argument: {shown}"
        fix = "Join them with =, make them two items of the list, or leave the variable that holds them unquoted."
    else:
        title = f"The server is given a stray argument that belongs to no flag: {shown}"
        fix = "Quote any value that holds a space. If this is the model, name it once, in the form that --help shows."
    return _problem(title, fix, seen)
