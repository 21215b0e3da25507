"""SGLang's processes."""

from inspectors.runtimes.process_names import Listener, Processes

PROCESSES = Processes(
    programs={"sglang": "serve", "sglang.launch_server": None},
    listeners=(Listener("port", 30000, secure_flag="ssl_certfile"),),
    model_flags="model_path model",
    options_flags="config",
    workers=r"^sglang::",
    environment=("SGLANG_", "SGL_"),
)
