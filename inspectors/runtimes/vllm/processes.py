"""vLLM's processes."""

from inspectors.runtimes.process_names import Listener, Processes

PROCESSES = Processes(
    programs={
        "vllm": "serve",
        "vllm.entrypoints.cli.main": "serve",
        "vllm.entrypoints.openai.api_server": None,
        "vllm.entrypoints.api_server": None,
    },
    listeners=(Listener("port", 8000, secure_flag="ssl_certfile"),),
    options_flags="config",
    # VLLM_PROCESS_NAME_PREFIX changes the first word of a title.
    workers=r"^VLLM::Worker|^(?!ray::)[\w.-]+::(?:EngineCore|Worker_[DPT]P\d)",
    retitled="VLLM::APIServer",
    ray_workers=r"^ray::(?:RayWorker(?:Wrapper|Proc)|\w*EngineCore\w*Actor)",
    environment=("VLLM_",),
)
