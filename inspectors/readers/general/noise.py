"""Any runtime: lines that look alarming and are harmless."""

from inspectors.runtimes.signature import harmless
from inspectors.runtimes.topic import Topic

_OPTIONAL_NCCL = "NCCL looked for an optional plugin or for InfiniBand, and went on without it."
_AT_EXIT = "Printed while a process exits, whatever made it exit."
_TENSORFLOW = "TensorFlow was imported by a dependency, and does not run the model."
_NO_CUSTOM_REDUCE = "NCCL does the all-reduce in place of the runtime's own kernel, which is a little slower."

TOPIC = Topic(
    signatures=(
        harmless("Skipping tactic", "TensorRT rejected one candidate kernel and went on with the others."),
        harmless("TORCH_CUDA_ARCH_LIST is not set", "PyTorch compiles for the GPUs that it sees."),
        harmless("Prebuilt kernels not found, using JIT", "FlashInfer compiles its kernels on first use."),
        harmless(
            "Falling back to the PyTorch-native implementation of top-p", "PyTorch samples, a little more slowly."
        ),
        harmless("module is deprecated and will be removed", "A deprecation notice from a dependency."),
        harmless("The pynvml package is deprecated", "A deprecation notice from a dependency."),
        harmless("libnccl-net", _OPTIONAL_NCCL, r"NCCL INFO.*(?:cannot open|Could not find|No plugin|Failed)"),
        harmless("libnccl-tuner", _OPTIONAL_NCCL, r"NCCL INFO.*(?:cannot open|Could not find|No plugin|Failed)"),
        harmless("NET/IB : No device found", _OPTIONAL_NCCL),
        harmless("Failed to open libibverbs.so", _OPTIONAL_NCCL),
        harmless("Custom allreduce is disabled", _NO_CUSTOM_REDUCE),
        harmless("SymmMemCommunicator: Device capability", _NO_CUSTOM_REDUCE),
        harmless("destroy_process_group() was not called", _AT_EXIT),
        harmless("process group has NOT been destroyed", _AT_EXIT),
        harmless("resource_tracker: There appear to be", _AT_EXIT),
        harmless("Producer process has been terminated before all shared CUDA tensors", _AT_EXIT),
        harmless(" factory: Attempting to register factory", _TENSORFLOW),
        harmless("TF-TRT Warning", _TENSORFLOW),
        harmless("Could not load dynamic library", _TENSORFLOW, r"dso_loader\.cc"),
        harmless("None of PyTorch, TensorFlow >= 2.0, or Flax", "Only the tokenizers of transformers are used here."),
        harmless("Failed to load image Python extension", "Only torchvision's own image decoder is affected."),
        harmless("No ccache found", "Paddle would use ccache to compile custom operators faster."),
        harmless("The current process just got forked", "The tokenizer runs on one thread in a forked process."),
        harmless("The hostname of the client socket cannot be retrieved", "A reverse DNS look-up failed."),
        harmless("Address family not supported by protocol", "PyTorch tried IPv6 and went on with IPv4.", r"\[c10d\]"),
        harmless("Read -1, expected", "Open MPI may not copy directly between processes here, and uses shared memory."),
        harmless("CUDA Forward Compatibility mode ENABLED", "The image's own CUDA library bridges an older driver."),
    )
)
