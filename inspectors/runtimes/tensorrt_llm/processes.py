"""TensorRT-LLM's processes."""

from inspectors.runtimes.process_names import Listener, Processes

PROCESSES = Processes(
    programs={"trtllm-serve": None},
    listeners=(Listener("port", 8000),),
    options_flags="extra_llm_api_options config",
    mpi_workers=r"-m (?:mpi4py\.futures\.server|tensorrt_llm\.llmapi\.mgmn_\w+_node)\b|^\S*executorWorker\b",
    environment=("TRTLLM_", "TLLM_"),
)
