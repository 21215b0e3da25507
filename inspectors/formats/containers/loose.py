"""A container in YAML that the other readers leave: it has lost its indentation, is an excerpt, or is a chart's values.

Only the order of the lines is trusted, so the container is never `whole`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from inspectors.facts.fact import Evidence
from inspectors.facts.topics.containers import Container, Platform, Written
from inspectors.formats.containers.spec import Spec, count_devices, size, whole_number
from inspectors.formats.limits import capped, note_cut, over_limit
from inspectors.formats.shell_words import FLAG, MAX_WORDS, Shell, Word, substitute, variable
from inspectors.formats.text import Text

MAX_VALUE_LINES = 400

_COMMAND = re.compile(r"(?m)^[ \t*-]{0,40}(?:command|args|entrypoint):")
_KEY = re.compile(r"(?:[-*] +)?([A-Za-z_][\w./-]{0,80}):(?: +(.*))?")
_ITEM = re.compile(r"[-*] +(.*)")
_SCALAR = re.compile(r""""((?:[^"\\]|\\.)*+)"(?:\s+#.*)?|'((?:[^']|'')*+)'(?:\s+#.*)?""", re.DOTALL)
_FLOW_ITEM = re.compile(r"""\#[^\n]*|("(?:[^"\\]|\\.)*+"|'[^']*+'|[^\s,\[\]][^,\[\]\n]*+)""")
_VARIABLE = re.compile(r"""(?:[-*] +)?["']?((?:CUDA|NVIDIA|NCCL|GLOO|VLLM|SGLANG)_[A-Z_\d]+)(?:=|: +)(.*)""")
_OWN = ("image", "command", "args", "entrypoint")
_ELSEWHERE = ("exec", "build", "context", "dockerfile")
"""A `command` or `args` after these is a probe's or a build's."""


class _Entry(NamedTuple):
    key: str
    value: Word
    items: list[Word]
    evidence: Evidence


def read_loose(text: Text, taken: Sequence[Spec]) -> Iterator[Spec]:
    if not _COMMAND.search(text.content):
        return
    skipped = {line for spec in taken for line in spec.lines}
    entries = [each for each in _entries(text) if each.value.line not in skipped]
    groups, keys = list(_groups(entries)), {each.key for each in entries}
    for group in groups:
        if spec := _read(text, group, keys):
            if len(groups) == 1:
                _read_surroundings(spec, entries)
            yield spec


def _entries(text: Text) -> Iterator[_Entry]:
    """Each `key: value` line, with the lines up to the next one."""
    lines = [line.strip().strip("`") if line.strip() != "```" else "---" for line in text.lines]
    for index, line in enumerate(lines):
        if found := _VARIABLE.fullmatch(line) or _KEY.fullmatch(line):
            value, items = _value(lines, index, found[1], (found[2] or "").strip())
            yield _Entry(found[1], value, items, Evidence(text.name, index + 1, line))


def _value(lines: list[str], index: int, key: str, first: str) -> tuple[Word, list[Word]]:
    parts, after_gap = [Word(first, first, index + 1, index + 1)], False
    for number in range(index + 2, len(lines) + 1):
        line = lines[number - 1]
        if not line or line.startswith("#"):
            after_gap |= not line
            continue
        item, last = None if first else _ITEM.fullmatch(line), parts[-1].text
        is_open = last.startswith(("|", ">")) or last.endswith("\\") or last.count("[") > last.count("]")
        goes_on = line.startswith("--") or (is_open and not after_gap) or (not last and line[0] in "[\"'")
        if line == "---" or _KEY.fullmatch(line) or _VARIABLE.fullmatch(line) or not (item or goes_on):
            break
        if number > index + MAX_VALUE_LINES:
            if key in _OWN:
                note_cut(over_limit(MAX_VALUE_LINES, "lines in one command of damaged YAML"))
            break
        if item:
            parts.append(Word(item[1], item[1], number, number))
        else:
            parts[-1] = parts[-1]._replace(text=f"{last}\n{line}".lstrip(), last=number)
        after_gap = False
    value, *items = parts
    if value.text.startswith("["):
        number, flow = value.line, capped(_FLOW_ITEM.findall(value.text), MAX_WORDS, "words in one command")
        for each in filter(None, map(str.strip, flow)):
            number = next((at for at in range(number, value.last + 1) if each in lines[at - 1]), number)
            items.append(Word(each, each, number, number))
    return _unquoted(value), list(map(_unquoted, items))


def _unquoted(word: Word) -> Word:
    if quoted := _SCALAR.fullmatch(word.text):
        text = quoted[1].replace('\\"', '"') if quoted[1] is not None else quoted[2].replace("''", "'")
    elif word.text.startswith(("|", ">")):
        text = word.text.partition("\n")[2].replace("\n", "\n" if word.text[0] == "|" else " ")
    else:
        text = re.sub(r"(?m)(?:^| )#.*", "", word.text).strip()
    return word._replace(text=text, raw=text)


def _groups(entries: list[_Entry]) -> Iterator[dict[str, _Entry]]:
    """A container ends where one of its keys comes again, or a service's name stands before one."""
    group: dict[str, _Entry] = {}
    for index, entry in enumerate(entries):
        before = entries[index - 1] if index else None
        if entry.key not in _OWN or (before and before.key in _ELSEWHERE and entry.key != "image"):
            continue
        is_named = before and not (before.value.text or before.items) and before.value.line == entry.value.line - 1
        if group and (entry.key in group or is_named or entry.evidence.text.startswith("-")):
            yield group
            group = {}
        parts = {each.key: each.value.text for each in entries[index + 1 : index + 5]}
        if entry.key == "image" and not entry.value.text and "repository" in parts:
            name = ":".join(filter(None, (parts["repository"], parts.get("tag"))))
            entry = entry._replace(value=entry.value._replace(text=name))
        group[entry.key] = entry
    if group:
        yield group


def _read(text: Text, group: dict[str, _Entry], keys: set[str]) -> Spec | None:
    image, command, args = map(group.get, ("image", "command", "args"))
    listed = any(each.items for each in group.values())
    in_pod = bool(args) or (listed and bool(keys & {"containers", "nvidia.com/gpu", "volumeMounts"}))

    def words(entry: _Entry | None) -> list[Word]:
        if not entry:
            return []
        items = entry.items or Shell(text).split(entry.value)
        return items if in_pod else [each._replace(text=substitute(each.text, {})) for each in items]

    entrypoint, arguments = words(command if in_pod else group.get("entrypoint")), words(args if in_pod else command)
    has_flag = bool(arguments and FLAG.match(arguments[0].text))
    # A report that says "command: vllm serve …" is prose, and the shell's reader has it.
    if not (entrypoint or arguments) or not (listed or "services" in keys or (image and has_flag)):
        return None
    if not (in_pod or entrypoint or has_flag or "services" in keys) and "/" not in arguments[0].text:
        entrypoint, arguments = arguments, []  # it is unknown whose `command` this is
    first = next(iter(group.values()))
    container = Container(Platform.KUBERNETES if in_pod else Platform.COMPOSE, None, first.evidence, whole=False)
    if image and image.value.text:
        container.image = Written(substitute(image.value.text, {}), "image", image.evidence)
    last = max(word.last for each in group.values() for word in (each.value, *each.items))
    return Spec(container, range(first.value.line, last + 1), entrypoint or None, arguments)


def _read_surroundings(spec: Spec, entries: list[_Entry]) -> None:
    """Of a container that is the only one, so that every line is about it."""
    container, found = spec.container, {each.key: each for each in entries}
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        if _VARIABLE.fullmatch(f"{entry.key}="):
            spec.environment[entry.key] = variable(entry.key, entry.value.text.strip("\"'"), entry.evidence)
        elif following and following.key == "value" and _VARIABLE.fullmatch(f"{entry.value.text}="):
            spec.environment[entry.value.text] = variable(entry.value.text, following.value.text, entry.evidence)
    if (ids := found.get("device_ids")) and ids.items:
        container.gpus = Written(count_devices(",".join(each.text for each in ids.items)), ids.key, ids.evidence)
    elif count := found.get("nvidia.com/gpu") or ("capabilities" in found and found.get("count")):
        container.gpus = Written(whole_number(count.value.text) or None, count.key, count.evidence)
    if privileged := found.get("privileged"):  # it may see every device of the host
        container.gpus = Written(None, privileged.key, privileged.evidence)
    if shm := found.get("ipc") or found.get("hostIPC") or found.get("shm_size"):
        container.shm = Written(size(shm.value.text) if shm.key == "shm_size" else None, shm.key, shm.evidence)
