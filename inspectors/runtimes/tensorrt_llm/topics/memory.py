"""TensorRT-LLM: GPU memory and the KV pool."""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.memory import MemoryKey
from inspectors.runtimes.signature import after
from inspectors.runtimes.topic import Topic

_LOGITS = "*.gather_context_logits *.gather_all_token_logits"

TOPIC = Topic(
    signatures=(
        after("TRTGptModel computeContextLogits: ", r"(?P<keeps_prompt_logits>[01])"),
        after("] gatherContextLogits: ", r"(?P<keeps_prompt_logits>[01])"),
    ),
    settings={
        Origin.BUILD: {MemoryKey.KEEPS_LOGITS: _LOGITS, MemoryKey.OFFLOAD: "weight_streaming"},
        Origin.ENGINE: {MemoryKey.KEEPS_LOGITS: _LOGITS, MemoryKey.OFFLOAD: "*.weight_streaming"},
        Origin.LAUNCH: {MemoryKey.GRAPH_BATCH: "cuda_graph_config.max_batch_size"},
    },
    spellings={MemoryKey.GRAPH_BATCH: "cuda_graph_config.max_batch_size"},
)
