"""NVIDIA TensorRT Edge-LLM. It shares a name with TensorRT-LLM, and none of its settings."""

from inspectors.facts.keys import Key
from inspectors.facts.versions import Span
from inspectors.runtimes.defaults import UNSPLIT, default_facts
from inspectors.runtimes.edge_llm.inputs import COMMANDS, read_json
from inspectors.runtimes.edge_llm.signatures import SIGNATURES
from inspectors.runtimes.reading import Kind
from inspectors.runtimes.runtime import Runtime, Trait

RUNTIME = Runtime(
    id="edge-llm",
    title="TensorRT Edge-LLM",
    has_pipeline_stages=False,
    signatures=SIGNATURES,
    commands=COMMANDS,
    read_json=read_json,
    defaults=lambda facts: default_facts("Edge-LLM", facts.version, UNSPLIT),
    spellings={Key.SAVE_SYSTEM_PROMPT: "save_system_prompt_kv_cache", Key.MAX_BATCH_SIZE: "--maxBatchSize"},
    traits={
        Trait.SAVING_FP8_PROMPT_CORRUPTS: Span("0.5", "0.7"),
        Trait.SAVING_FP8_PROMPT_REFUSED: Span("0.7", "0.11"),
    },
    wants={
        Kind.ENGINE: "the engine's config.json, for its shape and limits",
        Kind.LOG: "the output of a run with --debug, which gives the KV cache's type and size",
    },
)
