"""SGLang: what its settings mean, how a fix spells them, and what follows from them."""

from collections.abc import Iterator

from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.interconnect import LinkKey
from inspectors.facts.topics.lora import LoraKey
from inspectors.facts.topics.memory import MemoryKey
from inspectors.facts.topics.precision import PrecisionKey
from inspectors.facts.topics.requests import RequestKey
from inspectors.facts.vocabulary import AnyKey
from inspectors.runtimes.launching import dashed
from inspectors.runtimes.listening import LISTENING, SPELLINGS, listens_on
from inspectors.runtimes.options_files import flags_win, options_reader
from inspectors.runtimes.sglang.commands import FLAGS
from inspectors.runtimes.topic import Topic

_REQUEST_FLAGS: dict[AnyKey, str] = {
    RequestKey.SERVED_AS: "served_model_name",
    RequestKey.TEMPLATE: "chat_template",
    RequestKey.TOOL_PARSER: "tool_call_parser",
    RequestKey.THINKING_PARSER: "reasoning_parser",
    RequestKey.MEDIA_LIMIT: "limit_mm_data_per_request",
    RequestKey.DEFAULTS_FROM: "sampling_defaults",
    RequestKey.QUEUE_LIMIT: "max_queued_requests",
}


def _lora_from_paths(facts: Facts, settings: Settings) -> Iterator[Fact]:
    if paths := settings.get("lora_paths lora_path", Origin.LAUNCH):
        yield Fact(LoraKey.ON, True, Standing.DERIVED, paths.evidence)


TOPIC = Topic(
    settings={
        Origin.LAUNCH: {
            **LISTENING,
            **_REQUEST_FLAGS,
            LoraKey.ON: "enable_lora",
            LoraKey.MAX_RANK: "max_lora_rank",
            MemoryKey.OFFLOAD: "cpu_offload_gb offload_group_size kt_weight_path",
            MemoryKey.LOADER: "load_format torchao_config",
            MemoryKey.GRAPH_BATCH: "cuda_graph_max_bs cuda_graph_max_bs_decode",
            MemoryKey.ADMISSION: "schedule_conservativeness",
            PrecisionKey.ATTENTION_KERNEL: "attention_backend",
        }
    },
    spellings={
        **SPELLINGS,
        **dashed(_REQUEST_FLAGS),
        LinkKey.CUSTOM_ALL_REDUCE: "--disable-custom-all-reduce",
        LoraKey.MAX_RANK: "--max-lora-rank",
        MemoryKey.OFFLOAD: "--cpu-offload-gb",
        MemoryKey.WORKSPACE: "SGLANG_FLASHINFER_WORKSPACE_SIZE",
        MemoryKey.GRAPH_BATCH: "--cuda-graph-max-bs",
        MemoryKey.ADMISSION: "--schedule-conservativeness",
        PrecisionKey.ATTENTION_KERNEL: "--attention-backend",
    },
    derive=(listens_on("127.0.0.1", 30000), flags_win, _lora_from_paths),
    read_text=options_reader("sglang", FLAGS),
)
