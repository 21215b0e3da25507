"""`tritonserver` and the TensorRT-LLM backend's scripts."""

import re
from pathlib import PurePosixPath

from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.repository import TemplateFill
from inspectors.formats.shell import Command
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.triton.parameters import PARAMETERS, TEMPLATE_NAMES, convert


def read_server(command: Command) -> Reading | None:
    if not (command.option("model_repository") or command.option("model_store")):
        return None
    reading = Reading(command.evidence.source, Kind.LAUNCH, frozenset({"triton"}))
    if not {"TRTLLM_ORCHESTRATOR", "SLURM_NTASKS"} & command.environment.keys():
        add_world_size(reading, command)
    return reading


def add_world_size(reading: Reading, command: Command) -> None:
    """Without mpirun or srun, a program is one process."""
    if count := command.processes:
        value = count.value if (count.value or "").isdecimal() else None
        reading.add(Key.WORLD_SIZE, value, Standing.CONFIGURED, count.evidence, count.spelling)
    else:
        reading.add(Key.WORLD_SIZE, 1, Standing.CONFIGURED, command.evidence)


def read_launcher(command: Command) -> Reading | None:
    if not command.options:
        return None
    reading = Reading(command.evidence.source, Kind.LAUNCH, frozenset({"triton", "tensorrt-llm"}))
    # In orchestrator mode one process spawns the ranks, and its world size says nothing about them.
    if not command.option("multi_model"):
        reading.add_options(command, {Key.WORLD_SIZE: "world_size"}, Standing.CONFIGURED)
    return reading


def read_fill_template(command: Command) -> Reading | None:
    """`fill_template.py -i FOLDER/config.pbtxt name:value,name:value`."""
    target = next((PurePosixPath(word) for word, _ in command.words if word.endswith(".pbtxt")), None)
    items = ((item, line) for word, line in command.words for item in re.split(r"(?<!\\),[\s\\]*", word) if ":" in item)
    fills = {item.partition(":")[0]: (item, line) for item, line in items}
    if not target or not fills:
        return None
    serves_llm = target.parent.name == "tensorrt_llm" or "batching_strategy" in fills
    runtimes = frozenset({"triton", "tensorrt-llm"} if serves_llm else {"triton"})
    reading = Reading(command.evidence.source, Kind.LAUNCH, runtimes)
    for name, (item, line) in fills.items():
        evidence, text = Evidence(reading.source, line, item), item.partition(":")[2].replace("\\,", ",")
        unsplittable, spaced = _unsplittable(item, command), _follows_a_space(item, line, command)
        reading.records.append(TemplateFill(target.parent.name, name, text, evidence, unsplittable, spaced))
        if serves_llm and text and (key := PARAMETERS.get(TEMPLATE_NAMES.get(name, name))):
            value = None if "$" in text else convert(key, text, python_backend=False)[0]
            reading.add(key, value, Standing.CONFIGURED, evidence, name)
    return reading


def _unsplittable(item: str, command: Command) -> str | None:
    """The item, if it has a second colon, or goes on as a list that the script will cut apart."""
    if "$" in item or "\\" in item:
        return None
    if item.count(":") > 1:
        return item
    lists = (re.search(rf"(?:^|,)({re.escape(item)}(?:,\d+)+)(?:,|$)", word) for word, _ in command.words)
    return next((found[1] for found in lists if found), None)


def _follows_a_space(item: str, line: int, command: Command) -> bool:
    """After a comma, a space starts a further argument, or becomes part of the name if it is inside quotes.

    A line that goes on from a backslash has lost its indentation by now, so only one line is judged.
    """
    fills = " ".join(word for word, at in command.words if ":" in word and at == line)
    return re.search(rf"(?<!\\),[ \t]+{re.escape(item)}", fills) is not None


COMMANDS = {
    "fill_template.py": read_fill_template,
    "tritonserver": read_server,
    "launch_triton_server.py": read_launcher,
}
