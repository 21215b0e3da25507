"""`tritonserver` and the TensorRT-LLM backend's launcher."""

from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.formats.shell import Command
from inspectors.runtimes.reading import Kind, Reading


def read_server(command: Command) -> Reading | None:
    if not (command.option("model_repository") or command.option("model_store")):
        return None
    return Reading(command.evidence.source, Kind.LAUNCH, frozenset({"triton"}))


def read_launcher(command: Command) -> Reading | None:
    if not command.options:
        return None
    reading = Reading(command.evidence.source, Kind.LAUNCH, frozenset({"triton", "tensorrt-llm"}))
    # In orchestrator mode one process spawns the ranks, and its world size says nothing about them.
    if not command.option("multi_model"):
        reading.add_options(command, {Key.WORLD_SIZE: "world_size"}, Standing.CONFIGURED)
    return reading


COMMANDS = {"tritonserver": read_server, "launch_triton_server.py": read_launcher}
