"""Host, interconnect and environment faults as whole logs show them: among warnings, and before follow-on errors."""

import pytest

from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.examples.machine import smi
from tests.helpers import report_of, rule_ids

VLLM = "INFO 01-01 10:00:00 [api_server.py:1] vLLM API server version 0.10.0\n"
DIED = "RuntimeError: Engine core initialization failed. See root cause above. Failed core proc(s): {}\n"
NO_GPU = "WARNING: The NVIDIA Driver was not detected.\n" + triton_log(
    "pinned_memory_manager.cc Unable to allocate pinned system memory, pinned memory pool will not be available: CUDA "
    "driver version is insufficient for CUDA runtime version",
    level="W",
)
PEER_GONE = "RuntimeError: [../gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.0.0.2]:4\n"
TIMEOUT = "[Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=1, OpType=ALLREDUCE)\n"


@pytest.mark.parametrize(
    ("log", "rules"),
    [
        (NO_GPU + triton_log("failed to load 'm' version 1: Internal: the moon is full"), ["unrecognised-error"]),
        (
            VLLM + "UserWarning: CUDA initialization: Error 802: system not yet initialized\n"
            "RuntimeError: No CUDA GPUs are available\n" + DIED,
            ["fabric-manager-not-running"],
        ),
        (
            "WARNING Failed to import from vllm._C with ImportError('libcudart.so.12: cannot open shared object')\n"
            "AttributeError: '_OpNamespace' '_C' object has no attribute 'rms_norm'\n",
            ["shared-library-missing"],
        ),
        (
            "WARNING Failed to import from vllm._C with ModuleNotFoundError(\"No module named 'vllm._C'\")\n"
            "RuntimeError: Failed to infer device type\n",
            ["local-folder-shadows-package"],
        ),
        (
            "- ImportError: /v/site-packages/sgl_kernel/common_ops.abi3.so: undefined symbol: _ZNK3c106SymInt6sym_ne\n"
            "- ModuleNotFoundError: No module named 'common_ops'\n",
            ["binary-built-for-other-torch"],
        ),
        (PEER_GONE + "Rank 0 scheduler is dead.\nExit code: -9\nEOFError\n", ["host-ram-exhausted"]),
        (VLLM + "KeyError: 'x'\nKilled\n", ["unrecognised-error"]),
        (VLLM + "INFO [pynccl.py:70] vLLM is using nccl==2.26.2\n" + TIMEOUT + DIED, ["nccl-start-hangs"]),
        (
            "docker: Error response from daemon: failed to create task\nnvidia-container-cli: requirement error: "
            "unsatisfied condition: cuda>=12.8, please update your driver\n" + smi("NVIDIA GeForce RTX 3090"),
            ["driver-too-old"],
        ),
        (
            "/tmp/a/cuda_utils.c:7:10: fatal error: Python.h: No such file or directory\n"
            "subprocess.CalledProcessError: Command '['/usr/bin/gcc', '/tmp/a/cuda_utils.c']' returned 1\n" + DIED,
            ["compiler-missing"],
        ),
        (
            VLLM + "h:1:1 [0] NCCL INFO NET/Plugin: libnccl-net.so: cannot open shared object file\n"
            "INFO [pynccl.py:70] vLLM is using nccl==2.26.2\nINFO Starting to load model a/b...\n"
            "INFO:     Application startup complete.\n",
            [],
        ),
    ],
)
def test_only_the_cause_is_reported(log, rules):
    assert rule_ids(report_of(log)) == rules
