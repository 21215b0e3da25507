"""SGLang: GPU memory and the KV pool."""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.memory import MemoryKey
from inspectors.runtimes.signature import SIZE, after
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    signatures=(after(", available_gpu_mem=", rf"(?P<left_free>{SIZE})"),),
    settings={
        Origin.LAUNCH: {
            MemoryKey.OFFLOAD: "cpu_offload_gb offload_group_size kt_weight_path",
            MemoryKey.LOADER: "load_format torchao_config",
            MemoryKey.GRAPH_BATCH: "cuda_graph_max_bs cuda_graph_max_bs_decode",
            MemoryKey.ADMISSION: "schedule_conservativeness",
        }
    },
    spellings={
        MemoryKey.OFFLOAD: "--cpu-offload-gb",
        MemoryKey.WORKSPACE: "SGLANG_FLASHINFER_WORKSPACE_SIZE",
        MemoryKey.GRAPH_BATCH: "--cuda-graph-max-bs",
        MemoryKey.ADMISSION: "--schedule-conservativeness",
    },
)
