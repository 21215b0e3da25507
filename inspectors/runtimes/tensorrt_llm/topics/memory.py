"""TensorRT-LLM: GPU memory and the KV pool."""

from collections.abc import Iterator

from inspectors.facts.deployment import Deployment
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import Symptom
from inspectors.facts.topics.memory import MemoryKey, MemoryNotice
from inspectors.runtimes.signature import after
from inspectors.runtimes.topic import Topic, foretold

_PHASES = (
    after("TRTGptModel computeContextLogits: ", r"(?P<keeps_prompt_logits>[01])"),
    after("] gatherContextLogits: ", r"(?P<keeps_prompt_logits>[01])"),
)

_LOGITS = "*.gather_context_logits *.gather_all_token_logits"


def _predict(deployment: Deployment) -> Iterator[Symptom]:
    """The C++ runtime has this prefix, and the PyTorch back end another."""
    if line := next((each for each in deployment.symptoms if "[TensorRT-LLM][ERROR]" in each.evidence.text), None):
        yield foretold(MemoryNotice.ENGINE_RUNTIME_FAILED, line.evidence)


TOPIC = Topic(
    signatures=(*_PHASES,),
    settings={
        Origin.BUILD: {MemoryKey.KEEPS_LOGITS: _LOGITS, MemoryKey.OFFLOAD: "weight_streaming"},
        Origin.ENGINE: {MemoryKey.KEEPS_LOGITS: _LOGITS, MemoryKey.OFFLOAD: "*.weight_streaming"},
        Origin.LAUNCH: {MemoryKey.GRAPH_BATCH: "cuda_graph_config.max_batch_size"},
    },
    spellings={MemoryKey.GRAPH_BATCH: "cuda_graph_config.max_batch_size"},
    predict=_predict,
)
