"""Messages that rules of several topics read."""

from inspectors.diagnosis.messages import Message, Wording

_SIZE = r"\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)"
_OLD_PYTORCH_FIGURES = (
    rf" \(GPU \d+; (?P<old_capacity>{_SIZE}) total capacity; (?P<old_allocated>{_SIZE}) already allocated; "
    rf"(?P<old_free>{_SIZE}) free;(?: {_SIZE} allowed;)? (?P<reserved>{_SIZE}) reserved"
)
_PYTORCH_FIGURES = (
    rf"\. GPU \d+ has a total capaci?ty of (?P<capacity>{_SIZE}) of which (?P<free>{_SIZE}) is free\."
    rf"(?P<processes>(?: Process \d+ has {_SIZE} memory in use\.)*)"
    rf"(?: Including non-PyTorch memory, this process has (?P<own>{_SIZE}) memory in use\.)?"
    rf"(?:.{{0,900}}?Of the allocated memory (?P<allocated>{_SIZE}) is allocated by PyTorch,"
    rf"(?: with (?P<in_graphs>{_SIZE}))?.{{0,90}}?and (?P<idle>{_SIZE}) is reserved)?"
)
_OF_HOST_MEMORY = ("HostAlloc", "MallocHost", "HostRegister", "host alloc", "pinned")

CUDA_ILLEGAL_ACCESS = Message("an illegal memory access was encountered")
OUT_OF_GPU_MEMORY = Message(
    Wording("Executor creation failed due to insufficient GPU memory", runtime="tensorrt-llm"),
    Wording(
        "out of memory occurred when warming up ",
        pattern=r"warming up (?:sampler|pooler)(?:.{0,60}? with (?P<dummies>\d+) dummy)?",
        runtime="vllm",
    ),
    Wording(
        "out of memory",
        pattern=r"(?i:cuda)(?: |\b.{0,300}(?:: |\(|\), |'))out of memory",
        unless=_OF_HOST_MEMORY,
        generic=True,
    ),
    Wording(
        "out of memory. Tried to allocate ",
        then=f"(?P<tried>{_SIZE})(?:{_OLD_PYTORCH_FIGURES}|{_PYTORCH_FIGURES})?",
        generic=True,
    ),
    # Ray's error of this name is about host RAM.
    Wording(
        "OutOfMemory",
        pattern=r"(?<!ray\.exceptions\.)(?<!java\.lang\.)OutOfMemory(?:\b|Error: (?!Task was killed))",
        generic=True,
    ),
    Wording("OutOfMemory (Requested size was ", pattern=r"Requested size was (?P<tried>\d+ bytes)", generic=True),
    Wording(
        "Requested amount of GPU memory (",
        pattern=r"GPU memory \((?P<tried>\d+ bytes)\) could not be allocated",
        generic=True,
    ),
    Wording(
        "Out of memory error on GPU ",
        then=rf"\d+\.(?: Cannot allocate (?P<tried>{_SIZE}) memory on GPU \d+"
        rf"(?:, (?P<in_use>{_SIZE}) memory has been allocated.{{0,80}}? is only (?P<free>{_SIZE}))?)?",
        generic=True,
    ),
    Wording("Failed to allocate memory for requested buffer of size {tried}", generic=True),
    Wording("Failed to CUDA calloc ", then=r"(?:async )?(?P<tried>\d+ bytes)", generic=True),
    Wording("CUDA_ERROR_OUT_OF_MEMORY", unless=_OF_HOST_MEMORY, generic=True),
    Wording("_STATUS_ALLOC_FAILED", pattern="CU(?:BLAS|DNN|SOLVER)_STATUS_ALLOC_FAILED", generic=True),
)
