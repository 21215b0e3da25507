"""Messages that several rules read: general."""

from inspectors.diagnosis.messages import Message, Wording
from inspectors.facts.symptom import Sign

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
        pattern=r"^(?!.*(?:HostAlloc|MallocHost|HostRegister|host alloc|pinned)).*?(?i:cuda)(?: |\b.{0,300}(?:: |\(|"
        r"\), |'))out of memory",
        generic=True,
    ),
    Wording(
        "out of memory. Tried to allocate ",
        pattern=r"out of memory\. Tried to allocate (?P<tried>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes))(?: \(GPU "
        r"\d+; (?P<old_capacity>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) total capacity; "
        r"(?P<old_allocated>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) already allocated; "
        r"(?P<old_free>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) free;(?: \d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|"
        r"bytes) allowed;)? (?P<reserved>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) reserved|\. GPU \d+ has a "
        r"total capaci?ty of (?P<capacity>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) of which "
        r"(?P<free>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) is free\.(?P<processes>(?: Process \d+ has "
        r"\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes) memory in use\.)*)(?: Including non-PyTorch memory, this "
        r"process has (?P<own>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) memory in use\.)?(?:.{0,900}?Of the "
        r"allocated memory (?P<allocated>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) is allocated by "
        r"PyTorch,(?P<graphs> with )?.{0,90}?and (?P<idle>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) is "
        r"reserved)?)?",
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
        then=r"\d+\.(?: Cannot allocate (?P<tried>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) memory on GPU \d+(?:, "
        r"(?P<in_use>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)) memory has been allocated.{0,80}? is only "
        r"(?P<free>\d{1,20}(?:\.\d{1,12})? ?(?:[KMG]i?B|B|bytes)))?)?",
        generic=True,
    ),
    Wording(
        "Failed to allocate memory for requested buffer of size ",
        pattern=r"buffer of size (?P<tried>\d+)",
        generic=True,
    ),
    Wording("Failed to CUDA calloc ", then=r"(?:async )?(?P<tried>\d+ bytes)", generic=True),
    Wording(
        "CUDA_ERROR_OUT_OF_MEMORY",
        pattern="^(?!.*(?:HostAlloc|MallocHost|HostRegister|host alloc|pinned)).*CUDA_ERROR_OUT_OF_MEMORY",
        generic=True,
    ),
    Wording("_STATUS_ALLOC_FAILED", pattern="CU(?:BLAS|DNN|SOLVER)_STATUS_ALLOC_FAILED", generic=True),
)
POOL_SHRANK_LIMITS = Message(
    Wording(
        " tokens, fewer than --context-length ",
        pattern=r"KV pool holds (?P<holds>\d+) tokens, fewer than --context-length (?P<length>\d+)",
        runtime="sglang",
    ),
    Wording("maxSequenceLen are too large", then=r".*reduced to (?P<holds>\d+)", runtime="tensorrt-llm"),
    Wording("maxSequenceLen is reduced to maxAttentionWindow: ", then=r"(?P<holds>\d+)", runtime="tensorrt-llm"),
    # With several windows, no one of them is what the pool holds.
    Wording(
        "too large to fit at least one sequence in kvCache",
        then=r".*New: \((?:(?P<holds>\d+)(?:, (?P=holds))*\))?",
        runtime="tensorrt-llm",
    ),
    Wording(
        " exceeds upper bound ",
        pattern=r"Attention window size (?P<length>\d+) exceeds upper bound (?P<holds>\d+)",
        runtime="tensorrt-llm",
    ),
    sign=Sign.POOL_SHRANK_LIMITS,
)
NO_MEMORY_FOR_POOL = Message(
    Wording("The total number of blocks cannot be less than zero", runtime="fastdeploy"),
    Wording(
        "Not enough memory. Please try to increase --mem-fraction-static",
        then=r"(?:\. Current value: \S*?fraction_static=(?P<fraction>[\d.]*\d))?",
        runtime="sglang",
    ),
    Wording(
        "Loaded weights leave no GPU memory for the KV cache",
        then=r"(?: under --mem-fraction-static=(?P<fraction>[\d.]*\d)\. Raise \S+ above (?P<least>\d\.\d{1,6}))?",
        runtime="sglang",
    ),
    Wording("Impossible to fit in any sequence in kvCache", runtime="tensorrt-llm"),
    Wording("No available memory for the cache blocks", runtime="vllm"),
    Wording("Cannot auto-fit max_model_len: not enough GPU memory", runtime="vllm"),
)
POOL_TOO_SMALL = Message(
    Wording(", please reduce the max_model_len", runtime="fastdeploy"),
    Wording("urrent block number :", then=r"\d+ should be greater than or equal to", runtime="fastdeploy"),
    Wording("maxTokensInPagedKvCache ", then=r"(?:\((?P<holds>\d+)\) )?must be large", runtime="tensorrt-llm"),
    Wording(
        "To serve at least one request with the model",
        then=r"(?:\S* max seq len \((?P<length>\d+)\)(?:, \((?P<needed>\d{1,6}(?:\.\d{1,6})? GiB) KV cache is "
        r"needed.{0,80}?\((?P<available>\d{1,6}(?:\.\d{1,6})? GiB)\)(?:.{0,80}?estimated maximum model length is "
        r"(?P<holds>\d+))?)?)?",
        runtime="vllm",
    ),
    Wording(
        "maximum number of tokens that can be stored in KV cache",
        pattern=r"(?:max seq len \((?P<length>\d+)\) is larger than the )?maximum number of tokens that can be stored "
        r"in KV cache(?: \((?P<holds>\d+)\))?",
        runtime="vllm",
    ),
)
PROMPT_TOO_LONG = Message(
    Wording(
        " exceeds the max supported input length (",
        pattern=r"length \((?P<prompt>\d+)\) exceeds the max supported input length \((?:base=)?(?P<limit>\d+)",
        runtime="edge-llm",
    ),
    Wording(
        " exceeds max supported input length (",
        pattern=r"length \((?P<prompt>\d+)\) exceeds max supported input length \((?:base=)?(?P<limit>\d+)",
        runtime="edge-llm",
    ),
    Wording(
        " exceeds engine max input length (",
        pattern=r"length \((?P<prompt>\d+)\) exceeds engine max input length \((?:base=)?(?P<limit>\d+)",
        runtime="edge-llm",
    ),
    Wording("EDGELLM_INPUT_TOO_LONG: input length ", then=r"(?P<prompt>\d+)\D{1,60}(?P<limit>\d+)", runtime="edge-llm"),
    Wording(
        ") exceeds maximum ",
        pattern=r"Prompt length \((?P<prompt>\d+)\) exceeds maximum (?:input|sequence) length \((?P<limit>\d+)\)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "should not exceed max_num_tokens (",
        pattern=r"rompt length \((?P<prompt>\d+).*should not exceed (?P<step>max_num_tokens) \((?P<limit>\d+)\)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "exceeds the limit value (",
        pattern=r"number of context tokens \((?P<prompt>\d+)\) exceeds the (?P<step>limit) value \((?P<limit>\d+)\)",
        runtime="tensorrt-llm",
    ),
    Wording(
        "exceeds the engine or specified limit (",
        pattern=r"Maximum input length \((?P<prompt>\d+)\) exceeds the engine or specified limit \((?P<limit>\d+)\)",
        runtime="tensorrt-llm",
    ),
    Wording("Assertion failed: max_context_len <= mMaxContextLength", runtime="tensorrt-llm"),
)
