"""config.pbtxt: a whole file, a template, a pasted fragment, or what a live server returns."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.served import MAX_STEPS, EnsembleStep, ServedModel, Tensor, TensorLink, VersionPolicy
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Sign, Symptom
from inspectors.formats import pbtxt
from inspectors.formats.limits import note_cut, over_limit
from inspectors.formats.pbtxt import PLACEHOLDER, PbtxtField, PbtxtMessage
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.triton import backends, parameters, schema

_BLOCKS = (
    *("parameters", "input", "output", "instance_group", "ensemble_scheduling"),
    *("dynamic_batching", "sequence_batching", "model_transaction_policy"),
)
_LIKELY = re.compile(rf"\b(?:(?:{'|'.join(_BLOCKS)})\s*+:?\s*+[{{\[]|(?:backend|platform)\s*+:\s*+\")")


class PbtxtConfig(NamedTuple):
    """A config.pbtxt that fits Triton's schema, for the rules that judge its fields."""

    name: str | None
    message: PbtxtMessage
    whole: bool
    """Whether it is the model's own, complete file. Of a fragment, only what it has can be judged."""
    evidence: Evidence
    """Its last line, so that an excerpt of a larger text keeps all of it."""

    @property
    def root(self) -> PbtxtField:
        return self.message.root

    @property
    def max_batch_size(self) -> int | None:
        if node := self.root.last("max_batch_size"):
            return schema.integer(node)
        return 0 if self.whole else None

    @property
    def instance_groups(self) -> list[PbtxtField]:
        return self.root.all("instance_group")

    def quote(self, node: PbtxtField) -> Evidence:
        return self.message.quote(node)

    def python_parameter(self, key: str) -> PbtxtField | None:
        """The value of a parameter that the Python backend reads. Of several entries, the last counts."""
        entries = [entry for entry in self.root.all("parameters") if entry.text("key") == key]
        if not entries or self.root.text("backend") != "python":
            return None
        return entries[-1].last("value", "string_value") or entries[-1]


def read_model_configs(text: Text) -> Iterator[Reading]:
    if text.name.endswith(".pbtxt"):
        message = pbtxt.parse(text)
        fields = schema.top_fields()
        if any(node.name in fields for node in message.root.children) and not _is_paste(message):
            yield read_model_config(message, own_file=True)
            return
        if message.cut_off and not message.root.children:
            yield Reading(text.name, Kind.MENTION, problems=[_breaks_off(message)])
    if _LIKELY.search(text.content):
        for message in pbtxt.find_messages(text, schema.top_fields(), first="name"):
            if _is_model_config(message.root) and not text.name.endswith((".yaml", ".yml")):
                yield read_model_config(message, own_file=False)


def _breaks_off(message: PbtxtMessage) -> str:
    return f"its model config breaks off at line {message.text.line_at(message.error_offset)}"


def _is_paste(message: PbtxtMessage) -> bool:
    """A Markdown fence is how it was copied, not a fault in it."""
    return bool(message.error) and message.text.content.startswith("```", message.error_offset)


def _is_model_config(root: PbtxtField) -> bool:
    """YAML and prose can look like single fields, but do not have these combinations."""
    named = root.last("name") and (root.last("backend") or root.last("platform"))
    blocks = (node for node in root.children if node.name in _BLOCKS and node.kind is pbtxt.FieldKind.BLOCK)
    return bool(named) or any(node.children and (node.name != "parameters" or node.last("key")) for node in blocks)


def read_model_config(message: PbtxtMessage, own_file: bool) -> Reading:
    root, source = message.root, message.text.name
    given = {key: entry for entry in root.all("parameters") if (key := entry.text("key"))}
    backend = root.text("backend") or root.text("platform")
    intact = not message.error and not message.elided
    whole = intact and (backend is not None or (own_file and source.endswith("/config.pbtxt") and _is_named(message)))
    serves_llm = backend == "tensorrtllm" or "gpt_model_type" in given
    if backend is None:
        serves_llm |= bool(given.keys() & parameters.PARAMETERS.keys() - {"gpt_model_path"})

    reading = Reading(source, Kind.REPOSITORY, frozenset({"triton", "tensorrt-llm"} if serves_llm else {"triton"}))
    name = root.text("name")
    if not name and own_file and backend:
        name = PurePosixPath(source).parent.name
    heading = message.quote(root.last("name") or root.last("backend") or root.children[0])
    decoupled = root.last("model_transaction_policy", "decoupled")
    batch = root.last("max_batch_size")
    reading.model = ServedModel(
        name=shorten(name, 200) if name else None,
        evidence=heading,
        backend=backend and shorten(backend, 200),
        whole=whole,
        serves_llm=serves_llm,
        decoupled=_is_decoupled(decoupled, whole),
        decoupled_evidence=message.quote(decoupled) if decoupled else None,
        takes=_tensors(message, "input"),
        gives=_tensors(message, "output"),
        steps=tuple(_step(message, step) for block in root.all("ensemble_scheduling") for step in block.all("step")),
        max_batch_size=schema.integer(batch),
        batch_evidence=message.quote(batch) if batch else None,
        policy=_policy(message),
        filename=_filename(root, backend),
        instances=_instances(message),
    )
    if len(reading.model.steps) > MAX_STEPS:
        note_cut(over_limit(MAX_STEPS, "steps in one ensemble"))
    reading.records.append(reading.model)  # a deployment's `models` has one for each name, and two may share theirs
    _check_syntax(message, own_file, reading)
    for node in _unfilled_fields(message, own_file):
        _add_symptom(reading, Sign.PLACEHOLDER, message.quote(node), placeholder=node.value)
    if not any(symptom.sign is Sign.CONFIG_INVALID for symptom in reading.symptoms):
        end = Evidence(source, message.text.line_at(root.children[-1].end), "")
        reading.records.append(PbtxtConfig(reading.model.name, message, whole and own_file, end))
    _read_parameters(message, given, reading)
    if serves_llm and backend:
        reading.add(Key.LLM_BACKEND, backend, Standing.CONFIGURED, message.quote(root.last("backend") or root))
    if serves_llm and whole:
        reading.add(Key.SETTINGS_FILE, source, Standing.CONFIGURED, heading)
    return reading


def _is_named(message: PbtxtMessage) -> bool:
    """It has the name of its folder, so it is a model's own file, though it leaves the backend to Triton."""
    return message.root.text("name") == PurePosixPath(message.text.name).parent.name


def _is_decoupled(written: PbtxtField | None, whole: bool) -> bool | None:
    """None for a placeholder, and for a fragment that does not say."""
    if not written:
        return False if whole else None
    return written.value in schema.TRUE_WORDS if written.kind is pbtxt.FieldKind.WORD else None


def _tensors(message: PbtxtMessage, side: str) -> tuple[Tensor, ...]:
    return tuple(
        Tensor(
            shorten(name, 200),
            kind.value if (kind := node.last("data_type")) and kind.value.startswith("TYPE_") else None,
            schema.shape(node, "dims") or None,
            schema.shape(reshape, "shape") if (reshape := node.last("reshape")) else None,
            node.text("optional") in schema.TRUE_WORDS,
            message.quote(node),
        )
        for node in message.root.all(side)
        if (name := node.text("name"))
    )


def _instances(message: PbtxtMessage) -> tuple[int, Evidence] | None:
    groups = message.root.all("instance_group")
    count = groups[0].last("count") if len(groups) == 1 and groups[0].text("kind") == "KIND_CPU" else None
    return (number, message.quote(count)) if count and (number := schema.integer(count)) else None


def _policy(message: PbtxtMessage) -> VersionPolicy:
    if not (block := message.root.last("version_policy")):
        return VersionPolicy()
    specific, latest = block.last("specific"), schema.integer(block.last("latest", "num_versions"))
    return VersionPolicy(latest, schema.shape(specific, "versions") if specific else None, message.quote(block))


def _filename(root: PbtxtField, backend: str | None) -> str | None:
    usual, named = backends.model_file(backend, root.text("runtime")), root.text("default_model_filename")
    if not usual or root.last("cc_model_filenames") or (backend == "python" and root.last("platform")):
        return None
    return shorten(named, 200) if named else usual


def _step(message: PbtxtMessage, step: PbtxtField) -> EnsembleStep:
    def links(name: str) -> tuple[TensorLink, ...]:
        """These are maps, so the last entry for a key counts."""
        by_key = {
            tensor: TensorLink(shorten(tensor, 200), shorten(wire, 200), message.quote(node))
            for node in step.all(name)
            if (tensor := node.text("key")) and (wire := node.text("value"))
        }
        return tuple(by_key.values())

    version = step.last("model_version")
    default_version = None if message.elided or message.error else 0
    return EnsembleStep(
        shorten(step.text("model_name") or "?", 200),
        links("input_map"),
        links("output_map"),
        message.quote(step.last("model_name") or step),
        schema.integer(version) if version else default_version,
        message.quote(version) if version else None,
    )


def _add_symptom(reading: Reading, sign: Sign, evidence: Evidence, **details: str) -> None:
    model = reading.model.name if reading.model else None
    reading.symptoms.append(Symptom(sign, evidence, {"model": model or "", **details}, logged=False))


def _check_syntax(message: PbtxtMessage, own_file: bool, reading: Reading) -> None:
    text, line = message.text, message.text.line_at(message.error_offset)
    if message.cut_off:
        reading.problems.append(_breaks_off(message))
    elif message.error and own_file:
        evidence = Evidence(text.name, line, text.lines[line - 1])
        _add_symptom(reading, Sign.CONFIG_INVALID, evidence, problem=f"line {line} needs {message.error} here")
    for node, problem in schema.violations(message.root):
        # The last word of a cut-off file may be half a word.
        if not (message.cut_off and node.end >= message.error_offset):
            _add_symptom(reading, Sign.CONFIG_INVALID, message.quote(node), problem=problem)


def _unfilled_fields(message: PbtxtMessage, own_file: bool) -> Iterator[PbtxtField]:
    """The placeholders outside quotes, which do not parse, and one that stands for the backend."""
    backend = message.root.last("backend")
    for node in _descendants(message.root):
        if node.kind is pbtxt.FieldKind.PLACEHOLDER:
            # Outside a config.pbtxt, Jinja's or Helm's braces are a template that has yet to be rendered.
            if own_file or not pbtxt.TEMPLATED.match(node.value):
                yield node
        elif node is backend and PLACEHOLDER.search(node.value):
            yield node


def _descendants(block: PbtxtField) -> Iterator[PbtxtField]:
    for node in block.children:
        yield node
        yield from _descendants(node)


def _read_parameters(message: PbtxtMessage, given: dict[str, PbtxtField], reading: Reading) -> None:
    model = reading.model
    assert model
    required: tuple[str, ...] = parameters.REQUIRED_BY_LLM if model.serves_llm else parameters.REQUIRED_BY_TOKENIZER
    encoder = given.get("encoder_model_path")
    if model.serves_llm and encoder and encoder.text("value", "string_value") and not _unfilled(encoder):
        required = ("gpt_model_type",)  # an encoder can be served with no decoder engine
    for name, entry in given.items():
        if not (node := entry.last("value", "string_value")):
            continue
        quoted = message.quote(node)
        evidence = Evidence(quoted.source, quoted.line, f'key: "{name}" … {quoted.text}')
        reading.settings.append(Setting(Origin.PARAMETER, name, name, node.value, evidence, model.name))
        if not node.value:
            continue
        if _unfilled(entry):
            if name in required and node.kind is pbtxt.FieldKind.STRING:
                _add_symptom(reading, Sign.PLACEHOLDER, evidence, placeholder=node.value)
        elif name == "tokenizer_dir":
            reading.add(Key.MODEL_PATH, node.value, Standing.DERIVED, evidence, name)
        elif model.serves_llm and (key := parameters.PARAMETERS.get(name)):
            value, _ = parameters.convert(key, node.value, python_backend=model.backend == "python")
            if value is not None:
                reading.add(key, value, Standing.CONFIGURED, evidence, name)


def _unfilled(entry: PbtxtField) -> bool:
    node = entry.last("value", "string_value")
    return bool(node and PLACEHOLDER.search(node.value))
