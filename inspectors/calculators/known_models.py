"""Well-known models, for inputs that name a model and do not include its files.

Shapes follow each model's config.json, and sampling values the generation_config.json of its chat release.
A name proves nothing (a fine-tune keeps it), so whatever comes from here is marked as assumed.
"""

import re
from functools import cache
from typing import NamedTuple

from inspectors.facts.fact import Evidence, Fact, Standing
from inspectors.facts.keys import Key


class Sampling(NamedTuple):
    release: str
    """The suffix of the release that ships these values."""
    temperature: float
    top_p: float
    top_k: int | None = None
    penalty: float | None = None


class KnownModel(NamedTuple):
    name: str
    layers: int
    hidden_size: int
    heads: int
    kv_heads: int
    head_size: int
    context: int
    sampling: Sampling | None = None
    dtype: str = "bfloat16"
    window: int | None = None

    def shape_facts(self, evidence: Evidence) -> list[Fact]:
        values = {
            Key.LAYERS: self.layers,
            Key.HIDDEN_SIZE: self.hidden_size,
            Key.HEADS: self.heads,
            Key.KV_HEADS: self.kv_heads,
            Key.HEAD_SIZE: self.head_size,
            Key.CONTEXT: self.context,
            Key.SLIDING_WINDOW: self.window,
            Key.DTYPE: self.dtype,
        }
        return [Fact.read(key, value, Standing.ASSUMED, evidence) for key, value in values.items() if value]

    def sampling_facts(self, evidence: Evidence) -> list[Fact]:
        if not self.sampling:
            return []
        values = {
            Key.SHIPPED_BY: self.name + self.sampling.release,
            Key.SHIPPED_TEMPERATURE: self.sampling.temperature,
            Key.SHIPPED_TOP_P: self.sampling.top_p,
            Key.SHIPPED_TOP_K: self.sampling.top_k,
            Key.SHIPPED_PENALTY: self.sampling.penalty,
        }
        return [Fact.read(key, value, Standing.ASSUMED, evidence) for key, value in values.items() if value]


_QWEN2 = Sampling("-Instruct", 0.7, 0.8, 20, 1.05)
_QWEN2_SMALL = Sampling("-Instruct", 0.7, 0.8, 20, 1.1)
_QWEN3 = Sampling("", 0.6, 0.95, 20)
_LLAMA3 = Sampling("-Instruct", 0.6, 0.9)

# name, layers, hidden size, query heads, KV heads, head size, context
MODELS = (
    KnownModel("Llama-2-7B", 32, 4096, 32, 32, 128, 4096, dtype="float16"),
    KnownModel("Llama-2-13B", 40, 5120, 40, 40, 128, 4096, dtype="float16"),
    KnownModel("Llama-2-70B", 80, 8192, 64, 8, 128, 4096, dtype="float16"),
    KnownModel("Llama-3-8B", 32, 4096, 32, 8, 128, 8192, _LLAMA3),
    KnownModel("Llama-3-70B", 80, 8192, 64, 8, 128, 8192, _LLAMA3),
    KnownModel("Llama-3.1-8B", 32, 4096, 32, 8, 128, 131072, _LLAMA3),
    KnownModel("Llama-3.1-70B", 80, 8192, 64, 8, 128, 131072, _LLAMA3),
    KnownModel("Llama-3.1-405B", 126, 16384, 128, 8, 128, 131072, _LLAMA3),
    KnownModel("Llama-3.2-1B", 16, 2048, 32, 8, 64, 131072, _LLAMA3),
    KnownModel("Llama-3.2-3B", 28, 3072, 24, 8, 128, 131072, _LLAMA3),
    KnownModel("Llama-3.3-70B", 80, 8192, 64, 8, 128, 131072, _LLAMA3),
    KnownModel("CodeLlama-7B", 32, 4096, 32, 32, 128, 16384),
    KnownModel("TinyLlama-1.1B", 22, 2048, 32, 4, 64, 2048),
    KnownModel("Qwen1.5-7B", 32, 4096, 32, 32, 128, 32768),
    KnownModel("Qwen2-0.5B", 24, 896, 14, 2, 64, 32768, _QWEN2_SMALL),
    KnownModel("Qwen2-7B", 28, 3584, 28, 4, 128, 32768, _QWEN2),
    KnownModel("Qwen2-72B", 80, 8192, 64, 8, 128, 32768, _QWEN2),
    KnownModel("Qwen2.5-0.5B", 24, 896, 14, 2, 64, 32768, _QWEN2_SMALL),
    KnownModel("Qwen2.5-3B", 36, 2048, 16, 2, 128, 32768, _QWEN2),
    KnownModel("Qwen2.5-7B", 28, 3584, 28, 4, 128, 32768, _QWEN2),
    KnownModel("Qwen2.5-32B", 64, 5120, 40, 8, 128, 32768, _QWEN2),
    KnownModel("Qwen2.5-72B", 80, 8192, 64, 8, 128, 32768, _QWEN2),
    KnownModel("Qwen3-0.6B", 28, 1024, 16, 8, 128, 40960, _QWEN3),
    KnownModel("Qwen3-8B", 36, 4096, 32, 8, 128, 40960, _QWEN3),
    KnownModel("Qwen3-32B", 64, 5120, 64, 8, 128, 40960, _QWEN3),
    KnownModel("Qwen3-30B-A3B", 48, 2048, 32, 4, 128, 40960),
    KnownModel("Qwen3-235B-A22B", 94, 4096, 64, 4, 128, 40960),
    KnownModel("Qwen3-VL-4B", 36, 2560, 32, 8, 128, 262144),
    KnownModel("Mistral-7B-v0.1", 32, 4096, 32, 8, 128, 32768, window=4096),
    KnownModel("Mistral-7B", 32, 4096, 32, 8, 128, 32768),
    KnownModel("Mixtral-8x7B", 32, 4096, 32, 8, 128, 32768),
    KnownModel("Gemma-2-9B", 42, 3584, 16, 8, 256, 8192, window=4096),
    KnownModel("Gemma-2-27B", 46, 4608, 32, 16, 128, 8192, window=4096),
    KnownModel("Gemma-3-4B", 34, 2560, 8, 4, 256, 131072, window=1024),
    KnownModel("Gemma-3-27B", 62, 5376, 32, 16, 128, 131072, window=1024),
    KnownModel("GLM-4-9B", 40, 4096, 32, 2, 128, 131072),
    KnownModel("gpt-oss-20B", 24, 2880, 64, 8, 64, 131072, window=128),
    KnownModel("gpt-oss-120B", 36, 2880, 64, 8, 64, 131072, window=128),
    KnownModel("Phi-3-mini-4k", 32, 3072, 32, 32, 96, 4096, window=2047),
    KnownModel("Phi-4", 40, 5120, 40, 10, 128, 16384),
    KnownModel("ERNIE-4.5-0.3B", 18, 1024, 16, 2, 128, 131072),
)

FAMILIES = ("Llama", "LLaMA", "Qwen", "QWen", "Mistral", "Mixtral", "Gemma", "GLM", "gpt-oss", "Phi", "ERNIE", "Ernie")

# Words that, after a known name, make it another model with another shape.
_OTHER_MODEL = r"(?![-_ ]?(?:mini|multimodal|vision|a\d+b)\b|[\w.-]{0,40}(?:eagle|medusa|draft|minitron|nemotron|prun))"


def _pattern(name: str) -> str:
    """Separators vary (`llama3_8b`, `Llama 3 8B`), but digits on both sides keep theirs."""
    parts = re.findall(r"[a-z]+|\d+|[.-]", name.lower())
    pattern = ""
    for before, part, after in zip(["", *parts], parts, [*parts[1:], ""], strict=False):
        if part == ".":
            pattern += "[._]"
        elif part == "-":
            pattern += "[-_ :]" if before.isdigit() and after.isdigit() else "[-_ :]?"
        else:
            pattern += ("[-_ ]?" if part.isdigit() and before.isalpha() and len(before) > 1 else "") + part
    return pattern.replace("[-_ :]?v0", "[-_ :]?(?:instruct[-_ ])?v0")


@cache
def _names() -> re.Pattern[str]:
    names = "|".join(f"({_pattern(model.name)})" for model in MODELS)
    return re.compile(rf"(?<![a-z0-9])(?<!eagle-)(?<!eagle3-)(?:{names})(?![a-z0-9]|\.\d){_OTHER_MODEL}")


def named_in(text: str) -> list[KnownModel]:
    """The known models that a path or a sentence names."""
    found = (MODELS[match.lastindex - 1] for match in _names().finditer(text.lower()) if match.lastindex)
    return list(dict.fromkeys(found))
