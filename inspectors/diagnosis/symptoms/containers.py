"""Messages that several rules read: containers."""

from inspectors.diagnosis.messages import Message, Wording

TOO_FEW_GPUS = Message(
    "The number of required GPUs exceeds the total number of available GPUs in the ",
    Wording(") exceeds available GPUs (", pattern=r"\((?P<needed>\d+)\) [A-Za-z ]{1,80}\((?P<visible>\d+)\)"),
    runtime="vllm",
    fails=False,
)
OUT_OF_MEMORY = Message(
    Wording(
        "OOMKilled",
        pattern=r'(?:^(?:(?>.*?(?:[:\]="]|\s\s|\t|\d/\d |\w\()).*|\W*)OOMKilled(?! (?:is|means|or)\b)|(?:was|got|gets|'
        r"being|getting|with|\() ?OOMKilled)\b(?!\W+false|\}\})",
    ),
    "Memory cgroup out of memory: Kill",
)
PROBE_KILLED = Message(
    Wording(" probe, will be restarted", pattern="failed (?P<probe>liveness|startup) probe, will be restarted")
)
PROGRAM_ABSENT = Message(
    Wording(
        "executable file not found in $PATH",
        pattern=r'exec: \\*"(?P<program>[^"\\]{1,200})\\*": executable file not found',
    ),
    Wording(": no such file or directory", pattern=r'exec: \\*"(?P<program>[^"\\]{1,200})\\*": stat '),
    Wording("nvidia_entrypoint.sh: line ", pattern="exec: (?P<program>[^:]{1,200}): not found"),
)
TOOLKIT_FAILED = Message(
    Wording("nvidia-container-cli: ", then=r"(?![^\n]*version mismatch)(?P<stage>\w+) error: (?P<reason>[^\n]{1,300})")
)
TOO_FEW_GPUS_MESSAGE = Message(
    Wording(
        "invalid CUDA_VISIBLE_DEVICES, should be equal to ",
        pattern=r"should be equal to (?P<needed>\d+)",
        runtime="fastdeploy",
    ),
    Wording(
        " GPUs are available, but ",
        pattern=r"Only (?P<visible>\d+) GPUs are available, but (?P<needed>\d+) are required",
        runtime="tensorrt-llm",
    ),
    Wording(
        "larger than the number of available GPUs (",
        pattern=r"\((?P<needed>\d+)\) [A-Za-z ]{1,80}\((?P<visible>\d+)\)",
        runtime="vllm",
    ),
    Wording(
        "less than or equal to the number of visible devices (",
        pattern=r"\((?P<needed>\d+)\) [a-z ]{1,80}\((?P<visible>\d+)\)",
        runtime="vllm",
    ),
    Wording(
        "max local gpu count (",
        pattern=r"\((?P<needed>\d+)\) (?:to|is) less [a-z ]{1,40}\((?P<visible>\d+)\)",
        runtime="vllm",
    ),
    Wording("AssertionError: please set tensor_parallel_size to less than max local gpu count", runtime="vllm"),
    Wording("DP adjusted local rank ", pattern=r"rank \d+ is out of bounds", runtime="vllm"),
    Wording(
        "ValueError: The number of required GPUs exceeds the total number of available GPUs in the ", runtime="vllm"
    ),
    Wording("which is required for multi-node inference, please install Ray", runtime="vllm"),
)
