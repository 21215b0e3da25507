"""TensorRT-Edge-LLM's processes."""

from inspectors.runtimes.process_names import Listener, Processes

PROCESSES = Processes(
    programs={"experimental.server": None},
    listeners=(Listener("port", 8000),),
    environment=("EDGELLM_",),
)
