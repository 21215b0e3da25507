"""Dockerfiles. The last stage is the image, with whatever it inherits from an earlier one."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from inspectors.facts.fact import Evidence
from inspectors.facts.topics.containers import Container, Platform, Written
from inspectors.formats.containers.spec import Spec
from inspectors.formats.limits import capped
from inspectors.formats.shell_words import Option, Shell, Word, logical_lines, substitute, variable
from inspectors.formats.text import Text

MAX_INSTRUCTIONS = 5000

_FROM = re.compile(r"(?m)^[ \t]*FROM +(?:--platform=\S+ +)?([\w$][\w.:/@${}-]*+)(?: +(?i:as) +(\S+))?[ \t\r]*$")
_KEYWORD = re.compile(r"(ARG|ENV|RUN|CMD|ENTRYPOINT|USER|COPY|ADD|WORKDIR|EXPOSE)\b")
_INSTRUCTION = re.compile(rf"{_KEYWORD.pattern}\s+(.*)", re.DOTALL)


def read_dockerfile(text: Text) -> Iterator[Spec]:
    if "FROM " not in text.content or not _FROM.search(text.content):
        return
    stages: dict[str, Spec] = {}
    variables: dict[str, Option] = {}
    spec, first = None, 0
    instructions = (each for each in logical_lines(text.lines) if _FROM.match(each[0][1]) or _KEYWORD.match(each[0][1]))
    for lines in capped(instructions, MAX_INSTRUCTIONS, "Dockerfile instructions"):
        (number, line), last = lines[0], lines[-1][0]
        evidence = Evidence(text.name, number, line)
        if base := _FROM.match(line):
            image, first = substitute(base[1], variables), first or number
            container = Container(Platform.DOCKERFILE, None, evidence, False, Written(image, "FROM", evidence))
            spec = stages.get(image) or Spec(container, range(0), alongside=False)
            spec = stages[base[2] or ""] = replace(spec, environment=dict(spec.environment), steps=spec.steps[:])
        elif found := _INSTRUCTION.match(" \\\n".join(line for _, line in lines)):
            rest = Word(found[2], found[2], number, last)
            if found[1] in ("ARG", "ENV"):
                new = _variables(text, rest, variables)
                variables |= new
                if spec and found[1] == "ENV":
                    spec.environment |= new
            elif spec:
                _apply(text, spec, found[1], rest, variables)
        else:
            continue
        if spec:
            spec.lines = range(first, last + 1)
    # A lone line such as "FROM here" is prose.
    if spec and (len(spec.lines) > 1 or re.search(r"[/:$]", spec.container.evidence.text)):
        yield spec


def _variables(text: Text, rest: Word, known: dict[str, Option]) -> dict[str, Option]:
    words = Shell(text).split(rest)
    if len(words) > 1 and "=" not in words[0].text:
        raw = " ".join(word.raw for word in words)
        words = [words[0]._replace(text=f"{words[0].text}={' '.join(word.text for word in words[1:])}", raw=raw)]
    pairs = ((word, *word.text.partition("=")) for word in words)
    return {
        name: variable(name, substitute(value, known), Evidence(text.name, word.line, word.raw))
        for word, name, equals, value in pairs
        if equals
    }


def _apply(text: Text, spec: Spec, instruction: str, rest: Word, variables: dict[str, Option]) -> None:
    if instruction == "RUN":
        spec.steps += (each._replace(environment={}) for each in Shell(text, variables).script(rest))
    elif instruction == "CMD":
        spec.arguments = _command(text, rest)
    elif instruction == "ENTRYPOINT":
        spec.entrypoint = _command(text, rest)
    elif instruction == "USER":
        spec.container.user = Written(rest.text, "USER", Evidence(text.name, rest.line, f"USER {rest.text}"))


def _command(text: Text, rest: Word) -> list[Word]:
    with suppress(ValueError, RecursionError):
        if isinstance(items := json.loads(rest.text.replace("\\\n", "")), list):
            words, line = [], rest.line
            for item in map(str, items):
                lines = range(line, rest.last + 1)
                line = next((number for number in lines if f'"{item[:20]}' in text.lines[number - 1]), line)
                words.append(Word(item, item, line, rest.last))
            return words
    return [rest._replace(text="sh", raw="sh"), rest._replace(text="-c", raw="-c"), rest]
