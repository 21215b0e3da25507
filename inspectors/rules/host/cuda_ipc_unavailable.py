"""Python models cannot pass GPU tensors to each other, because CUDA IPC fails.

Each Python model runs in its own process, and a GPU tensor crosses to it through CUDA IPC. Every model loads, and the
first request fails. PyTorch then reports `invalid resource handle` from unrelated lines. Most reports come from WSL2;
the rule says that the host is WSL2 only when an input shows it.

`FORCE_CPU_ONLY_INPUT_TENSORS` is already the default and covers only a model's own inputs, and `--ipc=host` has
been reported not to help.
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule
from inspectors.facts.keys import Key

CUDA_INVALID_HANDLE = Message("invalid resource handle")
CUDA_IPC_FAILED = Message("Failed to open the cudaIpcHandle")

_FAILED = "Failed to open the cudaIpcHandle. error: invalid resource handle"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example("Linux 5.15.167.4-microsoft-standard-WSL2\n" + triton_log(_FAILED), expect="Or run on native Linux"),
        Example(
            triton_log(f"An error occurred while trying to load GPU buffers in the Python backend stub: {_FAILED}"),
            expect="CUDA IPC fails, so Python models cannot pass GPU tensors to each other",
        ),
        Example(triton_log("RuntimeError: CUDA error: invalid resource handle"), expect=None),
    ],
    sources=["https://github.com/QwenAudio/CosyVoice/issues/1599"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := subject.symptoms(CUDA_IPC_FAILED)):
        return
    wsl = subject.facts.get(Key.WSL)
    if wsl:
        host, native = "This host is WSL2, where that is known to fail.", "Or run on native Linux."
    else:
        host = "This is most often reported under WSL2; the inputs do not say what this host is."
        native = "If the host is WSL2, native Linux also avoids it."
    yield error(
        title="CUDA IPC fails, so Python models cannot pass GPU tensors to each other",
        explanation="Each Python model runs in its own process and receives GPU tensors through CUDA IPC, so models "
        f'load and then requests fail. {host} Any "invalid resource handle" errors after it follow from this.',
        fix="Keep tensors on the CPU between Python models: call .cpu() on what a model returns or passes on, and give "
        "BLS requests preferred_memory=pb_utils.PreferredMemory(pb_utils.TRITONSERVER_MEMORY_CPU). "
        f"{native}",
        evidence=[*seen, wsl],
        folds=subject.symptoms(CUDA_INVALID_HANDLE),
    )
