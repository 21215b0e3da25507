import re
import shutil
import subprocess

import pytest

from inspectors.diagnosis.examples.common import engine, pbtxt, pool_log, triton_log, trt_log
from inspectors.diagnosis.examples.memory import (
    edge_engine,
    frames,
    gpus,
    sglang_log,
    share_not_free,
    torch_failure,
    vllm_log,
)
from tests.helpers import report_of, rule_ids, write

OOM = torch_failure()
MALLOC = trt_log("CUDA runtime error in ::cudaMallocAsync(ptr, n, stream): out of memory", level="ERROR")
LOADED = trt_log("Loaded engine size: 14000 MiB")
CONTEXT = trt_log("[MemUsageChange] Allocated 25600.00 MiB for execution context memory.")
STARTED = "INFO:     Application startup complete.\n"
CAPACITY = (
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.00 GiB. GPU 0 has a total capacity of 79.15 GiB "
    "of which 512.00 MiB is free."
)
OLD = (
    "torch.cuda.OutOfMemoryError: CUDA out of memory. Tried to allocate 224.00 MiB (GPU 0; 23.65 GiB total capacity; "
    "{} GiB already allocated; 46.44 MiB free; {} GiB reserved in total by PyTorch)\n"
)
PADDLE = (
    "Out of memory error on GPU 0. Cannot allocate 896.000000MB memory on GPU 0, 79.100000GB memory has been "
    "allocated and available memory is only 120.500000MB.\n"
)
FASTDEPLOY = "python -m fastdeploy.entrypoints.openai.api_server --model org/model --gpu-memory-utilization 0.95\n"
NO_CACHE = "ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization`"
TOO_LONG = (
    "ValueError: To serve at least one request with the models's max seq len (131072), (16.00 GiB KV cache is needed, "
    "which is larger than the available KV cache memory (4.70 GiB). Based on the available memory, the estimated "
    "maximum model length is 38496."
)


def allocated(gib, idle="90.00 MiB"):
    return (
        f" Of the allocated memory {gib} GiB is allocated by PyTorch, and {idle} is reserved by PyTorch but "
        "unallocated.\n"
    )


def component(name):
    return (
        "[TRT-LLM] [E] Failed to initialize executor: Executor creation failed due to insufficient GPU memory.\n\n"
        f"The following component could not be created: {name}\n"
    )


def first(text="", **files):
    finding = report_of(files={"in.txt": text, **{f"{name}.txt": more for name, more in files.items()}}).findings[0]
    return finding, f"{finding.title} | {finding.explanation} | {finding.fix}"


PHASES = {
    "weights by frame": (vllm_log() + frames("load_model", "create_weights") + OOM, "loading the model.*quantised"),
    "weights by progress": (vllm_log("Starting to load model org/model...") + OOM, "loading the model"),
    "weights, said before the traceback": (vllm_log() + OOM + frames("load_model") + OOM, "loading the model"),
    "profiling": (vllm_log() + frames("determine_available_memory", "profile_run") + OOM, "profiling.*batched-tokens"),
    "profiling by progress": (vllm_log("Model loading took 15.0 GiB") + OOM, "profiling"),
    "images": (vllm_log() + frames("profile_run", "embed_multimodal") + OOM, "images.*--limit-mm-per-prompt"),
    "pool": (vllm_log() + frames("_allocate_kv_cache_tensors") + OOM, "after the KV cache.*Lower --gpu-memory"),
    "graphs": (vllm_log() + frames("capture_model") + OOM, "CUDA graphs.*Lower --gpu-memory.*--enforce-eager"),
    "graphs in SGLang": (sglang_log("Capture cuda graph begin.") + OOM, "static from 0.9 to 0.8.*--cuda-graph-max-bs"),
    "sampler": (
        vllm_log()
        + OOM
        + "RuntimeError: CUDA out of memory occurred when warming up sampler with 1024 dummy requests.",
        "sampler for 1,024.*--max-num-seqs to 256",
    ),
    "load": (vllm_log("Capturing CUDA graphs") + STARTED + OOM, "under load.*Lower --gpu-memory"),
    "logprobs": (vllm_log() + frames("run_busy_loop", "_get_prompt_logprobs_dict") + OOM, "prompt_logprobs"),
    "waking": (vllm_log() + frames("wake_up") + "RuntimeError: CUDA Error: out of memory at allocator.cpp:62", "sleep"),
    "no context": (vllm_log() + frames("init_device") + "RuntimeError: CUDA error: out of memory", "already full"),
    "engine weights": (
        LOADED
        + trt_log("[defaultAllocator.cpp::allocate::31] Error Code 1: Cuda Runtime (out of memory)", level="ERROR"),
        "loading the model.*built again",
    ),
    "execution context": (engine() + LOADED + MALLOC, "activation memory.*Rebuild with a lower --max_batch_size"),
    "decoder": (LOADED + CONTEXT + MALLOC, "buffers.*Rebuild with a lower --max_batch_size"),
    "large context": (LOADED + CONTEXT + pool_log(2.0, 500) + MALLOC, "25 GiB for its execution context"),
    "engine pool": (LOADED + pool_log(28.59, 7528) + MALLOC, "after the KV cache"),
    "named model": (component("Model"), "loading the model"),
    "named trial": (component("Additional executor resources (temporary for KV cache size estimation)"), "profiling"),
    "named pool": (component("KV cache"), "Lower free_gpu_memory_fraction"),
    "Paddle": (FASTDEPLOY + frames("initialize_kv_cache") + PADDLE, "896 MiB with 120.50 MiB.*from 0.95 to 0.9"),
    "NCCL": (
        vllm_log("GPU KV cache size: 9,000 tokens")
        + "RuntimeError: NCCL error: unhandled cuda error\nCuda failure 2 'out of memory'\n",
        "after the KV cache",
    ),
    "instances": (
        triton_log("TRITONBACKEND_ModelInstanceInitialize: ocr_0_3 (GPU device 0)", level="I")
        + triton_log("failed to load 'ocr' version 1: CUDA failure 2: out of memory"),
        "4 or more instances of ocr",
    ),
    "build": (
        "[TRT] [E] [globWriter.cpp::make::1] Error Code 2: OutOfMemory (Requested size was 9 bytes.)",
        "built the",
    ),
    "conversion": ('  File "/app/llama/convert_checkpoint.py", line 9, in <module>\n' + OOM, "on the CPU"),
    "fixed pool": (
        edge_engine(16, 16384) + "CUDA runtime error in cudaMalloc: out of memory",
        "32 GiB.*--maxBatchSize",
    ),
    "unknown": (OOM, "do not show in which phase"),
    "others": (vllm_log() + frames("load_model") + torch_failure(6), "other processes hold 15.94 GiB"),
    "others, old wording": (vllm_log() + OLD.format(5.1, 5.2), "other processes"),
    "others, in a container": (
        vllm_log()
        + f"{CAPACITY} Process 7 has 60.00 GiB memory in use. Process 9 has 18.60 GiB memory in use.{allocated(18)}",
        "other processes hold 60.05 GiB",
    ),
    "itself, in a container": (
        vllm_log() + frames("capture_model") + f"{CAPACITY} Process 9 has 78.60 GiB memory in use.{allocated(60)}",
        "CUDA graphs",
    ),
    "fragmentation": (vllm_log() + STARTED + OLD.format(17.0, 23.0), "6 GiB is lost to fragmentation"),
}


@pytest.mark.parametrize(("log", "words"), PHASES.values(), ids=PHASES)
def test_running_out_of_memory_is_worded_by_its_phase(log, words):
    finding, text = first(log)
    assert finding.rule == "gpu-out-of-memory"
    assert re.search(words, text), text
    assert "unrecognised-error" not in rule_ids(report_of(log))


def test_a_frame_inside_a_one_line_traceback_does_not_hide_its_error():
    assert rule_ids(report_of('File "a.py", line 3, in load_model  KeyError: 7')) == ["unrecognised-error"]


def test_weights_that_do_not_fit_are_sent_to_the_idle_gpus():
    log = vllm_log() + frames("load_model") + OOM
    _, text = first(log, go="vllm serve Qwen/Qwen3-32B --port 1", smi=gpus(0, 0, 0, 0))
    assert "about 61.0 GiB" in text and "--tensor-parallel-size to 4" in text


@pytest.mark.parametrize("more", ["$EXTRA_ARGS", '"$@"', "-tp $GPUS", "--device cpu", "--load-format bitsandbytes"])
def test_nothing_is_predicted_from_a_launch_that_may_change_the_weights(more):
    files = {"go.sh": f"vllm serve Qwen/Qwen3-32B --port 1 {more}", "smi.txt": gpus()}
    assert "weights-exceed-gpu" not in rule_ids(report_of(files=files))


@pytest.mark.parametrize(
    ("version", "advice"), [("0.6.4", "to 0.6, to cover"), ("0.8.5", "to 0.6, to cover"), ("0.9.1", "")]
)
def test_a_neighbour_is_blamed_only_by_the_releases_that_count_it(version, advice):
    launch = f"pip install vllm=={version}\nvllm serve org/model --gpu-memory-utilization 0.3"
    finding, _ = first(launch, log=NO_CACHE, smi=gpus(7000))
    assert advice in finding.fix and ("Another process" in finding.title) == bool(advice)


SERVE = "vllm serve org/model --port 8000"
PATCHES = {
    "length": (SERVE, vllm_log(TOO_LONG), "--max-model-len 38000"),
    "graphs": (f"{SERVE} --gpu-memory-utilization 0.97", vllm_log() + frames("capture_model") + OOM, "utilization 0.9"),
    "shared": (SERVE, share_not_free(9.5), "--gpu-memory-utilization 0.41"),
    "low fraction": (f"{SERVE} --gpu-memory-utilization 0.3", vllm_log(NO_CACHE), "--gpu-memory-utilization 0.9"),
    "slots": (SERVE, vllm_log("ValueError: max_num_seqs (512) exceeds available Mamba cache blocks (99)."), "seqs 99"),
    "step": (
        SERVE,
        vllm_log(
            "AssertionError: In Mamba cache align mode, block_size (2096) must be <= max_num_batched_tokens (2048)"
        ),
        "--max-num-batched-tokens 4096",
    ),
    "weights": ("vllm serve Qwen/Qwen3-32B --max-model-len 4096", gpus(0, 0, 0, 0), "--tensor-parallel-size 4"),
    "no cache": (
        "vllm serve Qwen/Qwen3-8B --max-model-len 2048 --gpu-memory-utilization 0.5",
        gpus(),
        "utilization 0.9",
    ),
    "default context": ("vllm serve meta-llama/Llama-3.1-8B-Instruct --port 1", gpus(), "--max-model-len "),
    "two servers": (f"{SERVE} &\n{SERVE}1 &", gpus(), "--gpu-memory-utilization 0.45"),
    "cap": (
        pbtxt(max_tokens_in_paged_kv_cache=1000000),
        engine() + trt_log("max tokens in paged kv cache: total: 39.39 GiB, available: 20.00 GiB"),
        "kv_cache_free_gpu_mem_fraction",
    ),
}


@pytest.mark.parametrize(("launch", "more", "gains"), PATCHES.values(), ids=PATCHES)
def test_a_patch_gives_the_value_and_cures_a_prediction(launch, more, gains, tmp_path):
    if not shutil.which("git"):
        pytest.skip("git applies the patch, and is not installed")
    files = {"go.sh": launch + "\n", "more.txt": more}
    finding = report_of(files=files).findings[0]
    subprocess.run(["git", "apply"], input=finding.patch.encode(), cwd=write(tmp_path, files), check=True)
    files["go.sh"] = (tmp_path / "go.sh").read_text()
    assert gains in files["go.sh"]
    assert "Error" in more or report_of(files=files).verdict == "ok"


def compose(*ids):
    return "services:\n" + "".join(
        f"  llm{number}:\n    image: vllm/vllm-openai:v0.11.0\n    ipc: host\n    command: --model org/m{number}\n"
        f"    ports: ['800{number}:8000']\n    deploy:\n      resources:\n        reservations:\n          devices:\n"
        f"            - driver: nvidia\n              capabilities: [gpu]\n              {own}\n"
        for number, own in enumerate(ids)
    )


def docker(*choices):
    return "".join(
        f"docker run -d --ipc=host --gpus {own} -p 800{number}:8000 vllm/vllm-openai:v0.11.0 --model org/m{number}\n"
        for number, own in enumerate(choices)
    )


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        (compose("count: 1", "count: 1"), True),
        (compose("device_ids: ['1']", "device_ids: ['1']"), True),
        (compose("device_ids: ['0']", "device_ids: ['1']"), False),
        (compose("device_ids:\n                - '0'", "device_ids:\n                - '1'"), False),
        (docker("all", "all"), True),
        (docker("device=1", "'\"device=1\"'"), True),
        (docker("device=0", "device=1"), False),
        (docker("device=$A", "device=$B"), False),
        (docker("all -e CUDA_VISIBLE_DEVICES=0", "all -e CUDA_VISIBLE_DEVICES=1"), False),
        (docker("device=2 -e CUDA_VISIBLE_DEVICES=0", "device=3 -e CUDA_VISIBLE_DEVICES=0"), False),
    ],
)
def test_containers_share_a_gpu_only_where_the_file_says_so(text, shared):
    assert ("servers-overfill-one-gpu" in rule_ids(report_of(text))) == shared


def test_the_phase_is_read_from_the_top_of_a_traceback_that_many_ranks_interleave():
    other_ranks = frames(*["forward"] * 140)
    traceback = frames("profile_run") + other_ranks + frames("embed_multimodal") + other_ranks + frames("load_model")
    (finding,) = report_of(vllm_log() + traceback + other_ranks + OOM).findings
    assert "in the profiling run" in finding.title


def test_the_frames_of_an_earlier_traceback_do_not_give_the_phase():
    log = vllm_log() + frames("load_weights") + "INFO waiting\n" * 200 + "INFO Capturing CUDA graphs\n" + OOM
    assert "capturing CUDA graphs" in report_of(log).findings[0].title


@pytest.mark.parametrize(("lines_between", "findings"), [(20, 1), (5000, 2)])
def test_an_nccl_error_is_folded_only_where_it_belongs_to_the_same_failure(lines_between, findings):
    log = vllm_log() + OOM + "INFO waiting\n" * lines_between + "RuntimeError: NCCL error: unhandled cuda error\n"
    assert len(report_of(log).findings) == findings
