"""Triton's processes."""

from inspectors.runtimes.process_names import Listener, Processes

PROCESSES = Processes(
    programs={"tritonserver": None},
    listeners=(Listener("http_port", 8000), Listener("grpc_port", 8001, "grpc", "grpc_use_ssl")),
    metrics=Listener("metrics_port", 8002),
    model_flags="",
    repository_flags="model_repository model_store",
    workers=r"^\S*triton_python_backend_stub\b",
    mpi_workers=r"^\S*trtllmExecutorWorker\b",
    environment=("TRITON_", "TRTLLM_", "TLLM_", "VLLM_", "SLURM_NTASKS"),
)
