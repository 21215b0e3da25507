"""FastDeploy's processes."""

from inspectors.runtimes.process_names import Listener, Processes

PROCESSES = Processes(
    programs={"fastdeploy": "serve", "fastdeploy.entrypoints.openai.api_server": None},
    listeners=(Listener("port", 8000),),
    # Up to 2.3 the metrics are on 8001. Later they are on the main port, and 8001 is not open.
    metrics=Listener("metrics_port", 8001),
    options_flags="config",
    # The shell and the paddle.distributed.launch between the server and a worker have the worker's path too.
    workers=r"fastdeploy/\S*(?:worker/worker_process|cache_transfer_manager|cache_messager)\.py",
    retitled="gunicorn: master",
    environment=("FD_", "FLAGS_", "ENABLE_V1_KVCACHE_SCHEDULER"),
)
