"""A container in YAML that is neither a Compose file nor a manifest: an excerpt of one, or a chart's values.

What it leaves out is unknown, so the container is never `whole`.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from inspectors.facts.topics.containers import Written
from inspectors.formats.containers.compose import read_service, words_of
from inspectors.formats.containers.kubernetes import read_container
from inspectors.formats.containers.spec import Node, Spec, whole_number
from inspectors.formats.containers.variables import Lookup
from inspectors.formats.limits import capped
from inspectors.formats.shell_words import FLAG
from inspectors.formats.text import Text
from inspectors.formats.yaml_text import find_yaml

MAX_CHART_VALUES = 20_000

_VARIABLE = re.compile(r"(?:CUDA|NVIDIA|NCCL|GLOO|VLLM|SGLANG)_[A-Z_\d]+")
_COMMAND_KEYS = ("command", "args", "entrypoint")
_COMMAND_LINE = re.compile(r"(?m)^[ -]{0,40}(?:command|args|entrypoint):")
_POD_KEYS = ("env", "resources", "volumeMounts")


def read_excerpts(text: Text, known: Sequence[Spec], lookup: Lookup) -> Iterator[Spec]:
    """Those outside the lines of the containers that are known already."""
    taken = {line for lines in {spec.lines for spec in known} for line in lines}
    if all(text.line_at(found.start()) in taken for found in _COMMAND_LINE.finditer(text.content)):
        return
    found = []
    for document in find_yaml(text, _COMMAND_KEYS, at_any_depth=True):
        node = Node(document._replace(whole=False))
        first_line = node.lines.start
        is_probe = first_line > 1 and text.lines[first_line - 2].strip() == "exec:"
        if first_line not in taken and not is_probe and (spec := _read(text, node, lookup)):
            found.append((spec, node))
    if len(found) == 1:
        _read_chart_values(*found[0])
    yield from (spec for spec, _ in found)


def _read_chart_values(spec: Spec, values: Node) -> None:
    """Each chart has its own keys for variables and GPUs. With only one container, all of them are about it."""
    for node in capped(_descendants(values), MAX_CHART_VALUES, "entries in a chart's values"):
        name, value = node.name, node
        if node.at("name") and node.at("value"):
            name, value = node.at("name").text, node.at("value")
        if _VARIABLE.fullmatch(name) and value.text:
            spec.environment.setdefault(name, value.variable(name, value.text))
        elif name == "nvidia.com/gpu" and not spec.container.gpus:
            spec.container.gpus = Written(whole_number(value.text) or None, name, value.evidence)


def _descendants(node: Node) -> Iterator[Node]:
    waiting = deque(node.children)
    while waiting:
        child = waiting.popleft()
        yield child
        waiting.extend(child.children)


def _read(text: Text, node: Node, lookup: Lookup) -> Spec | None:
    has_list = any(isinstance(node.at(key).value, list) for key in _COMMAND_KEYS)
    in_compose = "services:" in text.content
    in_pod = bool(node.at("args")) or (has_list and ("containers:" in text.content or any(map(node.at, _POD_KEYS))))
    if in_pod:
        spec = read_container(node, node, node, lookup)
        spec.arguments = spec.arguments or words_of(text, node.at("args"))  # A chart may take them as one string.
        spec.container.probes = []  # The startup probe that holds the others back may be what it leaves out.
    else:
        spec = read_service(text, node, node.lines, lookup)
    chart_image = node.at("image") if node.at("image", "repository") else node
    if repository := chart_image.at("repository"):
        tag = chart_image.at("tag").text
        spec.container.image = Written(
            f"{repository.text}:{tag}" if tag else repository.text, "image", repository.evidence
        )

    if not (spec.entrypoint or spec.arguments):
        return None
    starts_with_flag = bool(spec.arguments and FLAG.match(spec.arguments[0].text))
    if not (has_list or in_compose or (spec.container.image and starts_with_flag)):
        return None  # A report that says "command: vllm serve …" is prose, which the shell reader handles.
    if not (in_pod or in_compose or spec.entrypoint or starts_with_flag or "/" in spec.arguments[0].text):
        spec.entrypoint, spec.arguments = spec.arguments, []  # It may be a pod's `command`, which is the entrypoint.
    return spec
