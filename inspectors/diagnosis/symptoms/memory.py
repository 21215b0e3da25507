"""Messages that several rules read: memory."""

from inspectors.diagnosis.messages import Message, Wording
from inspectors.facts.topics.memory import Phase, Work

NEGATIVE_BUDGET = Message(
    Wording("available_kv_cache_memory:-", then=r"(?P<short>\d+(?:\.\d+)? ?(?:[KMG]i?)?B)", runtime="fastdeploy"),
    Wording("Available KV cache memory: -", then=r"(?P<short>\d+(?:\.\d+)? ?(?:[KMG]i?)?B)", runtime="vllm"),
    Wording(
        "reserved for KV Cache is -",
        pattern=r"(?:peak memory takes (?P<peak>\d+(?:\.\d+)? ?(?:[KMG]i?)?B); the rest of the memory )?reserved for "
        r"KV Cache is -(?P<short>\d+(?:\.\d+)? ?(?:[KMG]i?)?B)",
        runtime="vllm",
    ),
    Wording(" kv_cache_size=-", then=r"(?P<short>\d+(?:\.\d+)? ?(?:[KMG]i?)?B)", runtime="vllm"),
    fails=False,
)
PREEMPTED = Message(
    Wording("Preemption is triggered!", runtime="fastdeploy"),
    Wording(
        "KV cache pool is full. Retract requests.", then=r"(?:.{0,3}#retracted_reqs: (?P<now>\d+))?", runtime="sglang"
    ),
    Wording("ecode out of memory happened", then=r"(?:.{0,3}#retracted_reqs: (?P<now>\d+))?", runtime="sglang"),
    Wording(
        " is preempted by PreemptionMode.",
        then=r"(?:.{0,300}?total_num_cumulative_preemption=(?P<times>\d+))?",
        runtime="vllm",
    ),
    Wording(", Preemptions: ", then=r"(?P<now>[1-9]\d*)", runtime="vllm"),
    fails=False,
)
QUEUE_BEHIND_FULL_POOL = Message(
    Wording(
        " token usage: 0.95",
        pattern=r"#running-req: (?P<running>\d+), #.{0,120}? token usage: (?:0\.9[5-9]|1\.00), .{0,200}?#queue-req: "
        r"(?P<waiting>[1-9]\d*)",
        runtime="sglang",
    ),
    Wording(
        " token usage: 0.96",
        pattern=r"#running-req: (?P<running>\d+), #.{0,120}? token usage: (?:0\.9[5-9]|1\.00), .{0,200}?#queue-req: "
        r"(?P<waiting>[1-9]\d*)",
        runtime="sglang",
    ),
    Wording(
        " token usage: 0.97",
        pattern=r"#running-req: (?P<running>\d+), #.{0,120}? token usage: (?:0\.9[5-9]|1\.00), .{0,200}?#queue-req: "
        r"(?P<waiting>[1-9]\d*)",
        runtime="sglang",
    ),
    Wording(
        " token usage: 0.98",
        pattern=r"#running-req: (?P<running>\d+), #.{0,120}? token usage: (?:0\.9[5-9]|1\.00), .{0,200}?#queue-req: "
        r"(?P<waiting>[1-9]\d*)",
        runtime="sglang",
    ),
    Wording(
        " token usage: 0.99",
        pattern=r"#running-req: (?P<running>\d+), #.{0,120}? token usage: (?:0\.9[5-9]|1\.00), .{0,200}?#queue-req: "
        r"(?P<waiting>[1-9]\d*)",
        runtime="sglang",
    ),
    Wording(
        " token usage: 1.00",
        pattern=r"#running-req: (?P<running>\d+), #.{0,120}? token usage: (?:0\.9[5-9]|1\.00), .{0,200}?#queue-req: "
        r"(?P<waiting>[1-9]\d*)",
        runtime="sglang",
    ),
    Wording(
        "KV cache usage: 95.",
        pattern=r"Running: (?P<running>\d+) reqs, .{0,30}?(?:Waiting|Pending): (?P<waiting>[1-9]\d*) reqs, "
        r"(?:(?:Deferred|Finished): \d+ reqs, ){0,2}(?:KV fetch: [a-z\d ,]{1,120})?GPU KV cache usage: "
        r"(?P<usage>9[5-9]|100)\.\d%",
        runtime="vllm",
    ),
    Wording(
        "KV cache usage: 96.",
        pattern=r"Running: (?P<running>\d+) reqs, .{0,30}?(?:Waiting|Pending): (?P<waiting>[1-9]\d*) reqs, "
        r"(?:(?:Deferred|Finished): \d+ reqs, ){0,2}(?:KV fetch: [a-z\d ,]{1,120})?GPU KV cache usage: "
        r"(?P<usage>9[5-9]|100)\.\d%",
        runtime="vllm",
    ),
    Wording(
        "KV cache usage: 97.",
        pattern=r"Running: (?P<running>\d+) reqs, .{0,30}?(?:Waiting|Pending): (?P<waiting>[1-9]\d*) reqs, "
        r"(?:(?:Deferred|Finished): \d+ reqs, ){0,2}(?:KV fetch: [a-z\d ,]{1,120})?GPU KV cache usage: "
        r"(?P<usage>9[5-9]|100)\.\d%",
        runtime="vllm",
    ),
    Wording(
        "KV cache usage: 98.",
        pattern=r"Running: (?P<running>\d+) reqs, .{0,30}?(?:Waiting|Pending): (?P<waiting>[1-9]\d*) reqs, "
        r"(?:(?:Deferred|Finished): \d+ reqs, ){0,2}(?:KV fetch: [a-z\d ,]{1,120})?GPU KV cache usage: "
        r"(?P<usage>9[5-9]|100)\.\d%",
        runtime="vllm",
    ),
    Wording(
        "KV cache usage: 99.",
        pattern=r"Running: (?P<running>\d+) reqs, .{0,30}?(?:Waiting|Pending): (?P<waiting>[1-9]\d*) reqs, "
        r"(?:(?:Deferred|Finished): \d+ reqs, ){0,2}(?:KV fetch: [a-z\d ,]{1,120})?GPU KV cache usage: "
        r"(?P<usage>9[5-9]|100)\.\d%",
        runtime="vllm",
    ),
    Wording(
        "KV cache usage: 100.",
        pattern=r"Running: (?P<running>\d+) reqs, .{0,30}?(?:Waiting|Pending): (?P<waiting>[1-9]\d*) reqs, "
        r"(?:(?:Deferred|Finished): \d+ reqs, ){0,2}(?:KV fetch: [a-z\d ,]{1,120})?GPU KV cache usage: "
        r"(?P<usage>9[5-9]|100)\.\d%",
        runtime="vllm",
    ),
    fails=False,
)
LENGTH_FITTED = Message(
    Wording("Auto-fit max_model_len: reduced from ", then=r"(?P<length>\d+) to (?P<holds>\d+)"),
    runtime="vllm",
    fails=False,
)
SWAP = Message(Wording("self.cpu_cache = self.", generic=True), sign=Phase.SWAP)
CONVERTING = Message(
    Wording('convert_checkpoint.py", line ', generic=True),
    Wording('quantize_by_modelopt.py", line ', generic=True),
    Wording(
        ", in quantize_and_export",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in quantize_and_export\b",
        generic=True,
    ),
    Wording(
        "): quantize_and_export",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): quantize_and_export\b",
        generic=True,
    ),
    Wording(
        ", in convert_and_save_hf",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in convert_and_save_hf\b",
        generic=True,
    ),
    Wording(
        "): convert_and_save_hf",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): convert_and_save_hf\b",
        generic=True,
    ),
    Wording(
        ", in convert_hf_llama",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in convert_hf_llama\b",
        generic=True,
    ),
    Wording(
        "): convert_hf_llama",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): convert_hf_llama\b",
        generic=True,
    ),
    Wording(
        ", in load_weights_from_hf_model",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in load_weights_from_hf_model\b",
        generic=True,
    ),
    Wording(
        "): load_weights_from_hf_model",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): load_weights_from_hf_model\b",
        generic=True,
    ),
    sign=Phase.CONVERTING,
)
ADAPTERS = Message(
    Wording(
        ", in create_lora_weights",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in create_lora_weights\b",
        generic=True,
    ),
    Wording(
        "): create_lora_weights",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): create_lora_weights\b",
        generic=True,
    ),
    Wording(
        ", in create_lora_manager",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in create_lora_manager\b",
        generic=True,
    ),
    Wording(
        "): create_lora_manager",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): create_lora_manager\b",
        generic=True,
    ),
    Wording(
        ", in init_lora_manager",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in init_lora_manager\b",
        generic=True,
    ),
    Wording(
        "): init_lora_manager",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): init_lora_manager\b",
        generic=True,
    ),
    sign=Phase.ADAPTERS,
)
SAMPLER = Message(
    Wording("following component could not be created: Sampler", runtime="tensorrt-llm"),
    Wording(
        ", in _dummy_sampler_run",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _dummy_sampler_run\b",
        generic=True,
    ),
    Wording(
        "): _dummy_sampler_run",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _dummy_sampler_run\b",
        generic=True,
    ),
    Wording(
        ", in _dummy_pooler_run",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _dummy_pooler_run\b",
        generic=True,
    ),
    Wording(
        "): _dummy_pooler_run",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _dummy_pooler_run\b",
        generic=True,
    ),
    sign=Phase.SAMPLER,
)
GRAPHS = Message(
    Wording("following component could not be created: Additional executor resources", runtime="tensorrt-llm"),
    Wording(
        ", in capture_model", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in capture_model\b", generic=True
    ),
    Wording(
        "): capture_model", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): capture_model\b", generic=True
    ),
    Wording(
        ", in profile_cudagraph_memory",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in profile_cudagraph_memory\b",
        generic=True,
    ),
    Wording(
        "): profile_cudagraph_memory",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): profile_cudagraph_memory\b",
        generic=True,
    ),
    Wording(
        ", in init_cuda_graphs",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in init_cuda_graphs\b",
        generic=True,
    ),
    Wording(
        "): init_cuda_graphs",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): init_cuda_graphs\b",
        generic=True,
    ),
    Wording(
        ", in init_device_graphs",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in init_device_graphs\b",
        generic=True,
    ),
    Wording(
        "): init_device_graphs",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): init_device_graphs\b",
        generic=True,
    ),
    Wording(
        ", in capture_one_batch_size",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in capture_one_batch_size\b",
        generic=True,
    ),
    Wording(
        "): capture_one_batch_size",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): capture_one_batch_size\b",
        generic=True,
    ),
    Wording(
        ", in _run_cuda_graph_warmup",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _run_cuda_graph_warmup\b",
        generic=True,
    ),
    Wording(
        "): _run_cuda_graph_warmup",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _run_cuda_graph_warmup\b",
        generic=True,
    ),
    Wording(
        ", in _capture_cudagraphs",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _capture_cudagraphs\b",
        generic=True,
    ),
    Wording(
        "): _capture_cudagraphs",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _capture_cudagraphs\b",
        generic=True,
    ),
    sign=Phase.GRAPHS,
)
PROFILING = Message(
    Wording("following component could not be created: Initial KV", runtime="tensorrt-llm"),
    Wording("following component could not be created: Model resources", runtime="tensorrt-llm"),
    Wording(
        "following component could not be created: Additional executor resources (temporary", runtime="tensorrt-llm"
    ),
    Wording(", in profile_run", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in profile_run\b", generic=True),
    Wording("): profile_run", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): profile_run\b", generic=True),
    Wording(
        ", in profile_num_available_blocks",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in profile_num_available_blocks\b",
        generic=True,
    ),
    Wording(
        "): profile_num_available_blocks",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): profile_num_available_blocks\b",
        generic=True,
    ),
    Wording(
        ", in determine_num_available_blocks",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in determine_num_available_blocks\b",
        generic=True,
    ),
    Wording(
        "): determine_num_available_blocks",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): determine_num_available_blocks\b",
        generic=True,
    ),
    Wording(
        ", in determine_available_memory",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in determine_available_memory\b",
        generic=True,
    ),
    Wording(
        "): determine_available_memory",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): determine_available_memory\b",
        generic=True,
    ),
    Wording(
        ", in configure_kv_cache_capacity",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in configure_kv_cache_capacity\b",
        generic=True,
    ),
    Wording(
        "): configure_kv_cache_capacity",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): configure_kv_cache_capacity\b",
        generic=True,
    ),
    Wording(
        ", in estimate_max_tokens",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in estimate_max_tokens\b",
        generic=True,
    ),
    Wording(
        "): estimate_max_tokens",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): estimate_max_tokens\b",
        generic=True,
    ),
    sign=Phase.PROFILING,
)
POOL = Message(
    Wording("following component could not be created: KV cache", runtime="tensorrt-llm"),
    Wording("::allocatePools(", pattern=r"\d +0x[0-9a-f]+ tensorrt_llm::", runtime="tensorrt-llm", generic=True),
    Wording(
        "KVCacheManager::KVCacheManager(",
        pattern=r"\d +0x[0-9a-f]+ tensorrt_llm::",
        runtime="tensorrt-llm",
        generic=True,
    ),
    Wording(
        ", in _allocate_kv_cache",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _allocate_kv_cache\b",
        generic=True,
    ),
    Wording(
        "): _allocate_kv_cache",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _allocate_kv_cache\b",
        generic=True,
    ),
    Wording(
        ", in _allocate_kv_cache_tensors",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _allocate_kv_cache_tensors\b",
        generic=True,
    ),
    Wording(
        "): _allocate_kv_cache_tensors",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _allocate_kv_cache_tensors\b",
        generic=True,
    ),
    Wording(
        ", in allocate_kv_cache",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in allocate_kv_cache\b",
        generic=True,
    ),
    Wording(
        "): allocate_kv_cache",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): allocate_kv_cache\b",
        generic=True,
    ),
    Wording(
        ", in allocate_gpu_cache",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in allocate_gpu_cache\b",
        generic=True,
    ),
    Wording(
        "): allocate_gpu_cache",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): allocate_gpu_cache\b",
        generic=True,
    ),
    Wording(
        ", in initialize_kv_cache",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in initialize_kv_cache\b",
        generic=True,
    ),
    Wording(
        "): initialize_kv_cache",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): initialize_kv_cache\b",
        generic=True,
    ),
    Wording(
        ", in init_memory_pool",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in init_memory_pool\b",
        generic=True,
    ),
    Wording(
        "): init_memory_pool",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): init_memory_pool\b",
        generic=True,
    ),
    Wording(
        ", in _init_cache_engine",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _init_cache_engine\b",
        generic=True,
    ),
    Wording(
        "): _init_cache_engine",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _init_cache_engine\b",
        generic=True,
    ),
    Wording(
        ", in _create_kv_cache_manager",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _create_kv_cache_manager\b",
        generic=True,
    ),
    Wording(
        "): _create_kv_cache_manager",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _create_kv_cache_manager\b",
        generic=True,
    ),
    sign=Phase.POOL,
)
CONTEXT = Message(
    Wording("TllmRuntime::TllmRuntime(", pattern=r"\d +0x[0-9a-f]+ tensorrt_llm::", generic=True),
    runtime="tensorrt-llm",
    sign=Phase.CONTEXT,
)
DEVICE = Message(
    Wording(", in init_device", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in init_device\b", generic=True),
    Wording("): init_device", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): init_device\b", generic=True),
    Wording(", in set_device", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in set_device\b", generic=True),
    Wording("): set_device", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): set_device\b", generic=True),
    Wording(
        ", in mem_get_info", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in mem_get_info\b", generic=True
    ),
    Wording("): mem_get_info", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): mem_get_info\b", generic=True),
    Wording(
        ", in init_torch_distributed",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in init_torch_distributed\b",
        generic=True,
    ),
    Wording(
        "): init_torch_distributed",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): init_torch_distributed\b",
        generic=True,
    ),
    sign=Phase.DEVICE,
)
MEDIA = Message(
    Wording(
        ", in _execute_mm_encoder",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _execute_mm_encoder\b",
        generic=True,
    ),
    Wording(
        "): _execute_mm_encoder",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _execute_mm_encoder\b",
        generic=True,
    ),
    Wording(
        ", in get_multimodal_embeddings",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in get_multimodal_embeddings\b",
        generic=True,
    ),
    Wording(
        "): get_multimodal_embeddings",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): get_multimodal_embeddings\b",
        generic=True,
    ),
    Wording(
        ", in embed_multimodal",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in embed_multimodal\b",
        generic=True,
    ),
    Wording(
        "): embed_multimodal",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): embed_multimodal\b",
        generic=True,
    ),
    Wording(
        ", in _process_image_input",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _process_image_input\b",
        generic=True,
    ),
    Wording(
        "): _process_image_input",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _process_image_input\b",
        generic=True,
    ),
    Wording(
        ", in _process_video_input",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _process_video_input\b",
        generic=True,
    ),
    Wording(
        "): _process_video_input",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _process_video_input\b",
        generic=True,
    ),
    Wording(
        ", in get_image_feature",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in get_image_feature\b",
        generic=True,
    ),
    Wording(
        "): get_image_feature",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): get_image_feature\b",
        generic=True,
    ),
    Wording(
        ", in get_video_feature",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in get_video_feature\b",
        generic=True,
    ),
    Wording(
        "): get_video_feature",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): get_video_feature\b",
        generic=True,
    ),
    sign=Work.MEDIA,
)
LOGPROBS = Message(
    Wording(
        ", in _get_prompt_logprobs_dict",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _get_prompt_logprobs_dict\b",
        generic=True,
    ),
    Wording(
        "): _get_prompt_logprobs_dict",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _get_prompt_logprobs_dict\b",
        generic=True,
    ),
    Wording(
        ", in compute_prompt_logprobs",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in compute_prompt_logprobs\b",
        generic=True,
    ),
    Wording(
        "): compute_prompt_logprobs",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): compute_prompt_logprobs\b",
        generic=True,
    ),
    Wording(
        ", in get_logprobs", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in get_logprobs\b", generic=True
    ),
    Wording("): get_logprobs", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): get_logprobs\b", generic=True),
    Wording(
        ", in _get_logprobs", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _get_logprobs\b", generic=True
    ),
    Wording(
        "): _get_logprobs", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _get_logprobs\b", generic=True
    ),
    Wording(", in _get_ranks", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in _get_ranks\b", generic=True),
    Wording("): _get_ranks", pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): _get_ranks\b", generic=True),
    sign=Work.LOGPROBS,
)
REPACKING = Message(
    Wording(
        ", in process_weights_after_loading",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?, in process_weights_after_loading\b",
        generic=True,
    ),
    Wording(
        "): process_weights_after_loading",
        pattern=r"^(?!.*(?:Error|Exception|out of memory)).*?\): process_weights_after_loading\b",
        generic=True,
    ),
    sign=Work.REPACKING,
)
WEIGHTS = Message(
    Wording("Load weight begin.", runtime="sglang", generic=True),
    Wording("Starting to load model ", runtime="vllm", generic=True),
    Wording("Loading model from scratch...", runtime="vllm", generic=True),
    fails=False,
)
GRAPHS_WARNING = Message(
    Wording("Capture cuda graph begin", runtime="sglang", generic=True),
    Wording(" CUDA graph begin", pattern="Capture .{0,40}CUDA graph begin", runtime="sglang", generic=True),
    Wording("Capturing CUDA graph", generic=True),
    Wording("Capturing cudagraphs for decoding", runtime="vllm", generic=True),
    Wording("Capturing the model for CUDA graphs", runtime="vllm", generic=True),
    fails=False,
)
SHARE_NOT_FREE = Message(
    Wording(
        " on startup is less than ",
        pattern=r"(?:\((?P<free>[\d.]+)/(?P<total>[\d.]+) GiB\))? on startup is less than (?:desired GPU|the engine's "
        r"budget)(?:[^(]{0,80}\((?P<share>[\d.]+),)?",
    ),
    runtime="vllm",
)
