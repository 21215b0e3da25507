"""The language model's part of a config.json, with its class's defaults behind it."""

from typing import Any

from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.keys import Key
from inspectors.formats.json_text import JsonDocument
from inspectors.runtimes.reading import Reading

_LLAMA = {"num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32, "vocab_size": 32000}
_GEMMA = {"num_attention_heads": 8, "num_key_value_heads": 4, "head_dim": 256, "sliding_window": 4096}
_GATED_DELTA: dict[str, object] = {"full_attention_interval": 4, "attn_output_gate": True}

# A key that a file omits takes its model class's default, which is not always the usual convention.
_CLASS_DEFAULTS: dict[str, dict[str, object]] = {
    "llama": {**_LLAMA, "intermediate_size": 11008},
    "mistral": {**_LLAMA, "num_key_value_heads": 8, "intermediate_size": 14336, "sliding_window": 4096},
    "gemma": {"head_dim": 256},
    "gemma2": {**_GEMMA, "sliding_window_pattern": 2, "vocab_size": 256000},
    "gemma3_text": {**_GEMMA, "sliding_window_pattern": 6, "vocab_size": 262208, "max_position_embeddings": 131072},
    "gemma3n_text": {"sliding_window_pattern": 5},
    "gemma4_text": {"sliding_window_pattern": 6},
    "cohere2": {"sliding_window_pattern": 4},
    "exaone4": {"sliding_window_pattern": 4},
    "olmo3": {"sliding_window_pattern": 4},
    "gpt_oss": {"sliding_window_pattern": 2},
    "llama4_text": {"attention_chunk_size": 8192, "no_rope_layer_interval": 4, "n_shared_experts": 1},
    "qwen3": {"head_dim": 128},
    "qwen3_next": _GATED_DELTA,
    "qwen3_5_text": _GATED_DELTA,
    "qwen3_5_moe_text": _GATED_DELTA,
    "ernie4_5": {"head_dim": 128},
    "gpt_bigcode": {"multi_query": True},
}


class Config:
    def __init__(self, document: JsonDocument, section: tuple[str, ...], reading: Reading) -> None:
        self.document, self.section, self.reading = document, section, reading
        self.own: dict[str, Any] = document.get(*section)
        self.model_type = str(self.own.get("model_type") or "")
        self._defaults = _CLASS_DEFAULTS.get(self.model_type, {}) if document.whole else {}

    def find(self, names: str) -> str | None:
        """The first of the space-separated names that has a value. The file's own come before any default."""
        own = next((name for name in names.split() if self.own.get(name) is not None), None)
        return own or next((name for name in names.split() if name in self._defaults and name not in self.own), None)

    def get(self, names: str) -> Any:
        name = self.find(names)
        return None if name is None else self.own.get(name, self._defaults.get(name))

    def number(self, names: str, otherwise: int = 0) -> int:
        value = self.get(names)
        return value if isinstance(value, int) and 0 <= value < 2**32 else otherwise

    def items(self, names: str) -> list[Any]:
        return value if isinstance(value := self.get(names), list) else []

    def quote(self, names: str) -> Evidence:
        name = self.find(names)
        return self.document.quote(*self.section, name if name and name in self.own else "model_type")

    def copy(self, key: Key, names: str) -> None:
        """Record the value of one of the names, if any has one."""
        if self.find(names):
            self.put(key, self.get(names), names)

    def put(self, key: Key, value: object, names: str) -> None:
        """Record a value that follows from one of the names."""
        self.reading.add(key, value, Standing.DECLARED, self.quote(names), self.find(names))

    def refuse(self, what: str, *names: str) -> None:
        if not self.reading.has(Key.UNSIZED):
            self.put(Key.UNSIZED, f"{what} ({', '.join(names[:6])})", names[0])

    @property
    def layers(self) -> int:
        return self.reading.count(Key.LAYERS) or 0

    @property
    def hidden(self) -> int:
        return self.reading.count(Key.HIDDEN_SIZE) or 0
