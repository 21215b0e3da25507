"""Well-known models, for inputs that name a model and do not include its files.

models.json has the part of each model's config.json that decides its sizes. Sampling values follow the
generation_config.json of its chat release. A name proves nothing (a fine-tune keeps it), so whatever comes from here
is marked as assumed. `context_confirmed` marks the rows whose context and RoPE scaling agree with the copy of that very
repository's config in aiconfigurator 0.8.0.
"""

import re
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from inspectors.facts.fact import Evidence, Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.tables import read_table
from inspectors.formats.json_text import whole_document
from inspectors.readers.models.hugging_face import read_model_config

TABLE = "built-in table"
FAMILIES = (
    *("Llama", "LLaMA", "Qwen", "QWen", "Mistral", "Mixtral", "Gemma", "GLM", "gpt-oss", "Phi", "ERNIE", "Ernie"),
    *("DeepSeek", "Kimi", "Nemotron"),
)

# The pattern of the names, the suffix of the release that ships the values, temperature, top_p, top_k and penalty.
_SAMPLING = (
    (r"Qwen2(\.5)?-[01]\.5B", "-Instruct", 0.7, 0.8, 20, 1.1),
    (r"Qwen2(\.5)?-\d+B", "-Instruct", 0.7, 0.8, 20, 1.05),
    (r"Qwen3-[\d.]+B", "", 0.6, 0.95, 20, None),
    (r"Llama-3.*", "-Instruct", 0.6, 0.9, None, None),
)
SHIPPED = (Key.SHIPPED_TEMPERATURE, Key.SHIPPED_TOP_P, Key.SHIPPED_TOP_K, Key.SHIPPED_PENALTY)


class KnownModel(NamedTuple):
    name: str
    hub: str
    """Its usual release on the Hugging Face Hub."""

    def shape_facts(self, evidence: Evidence) -> list[Fact]:
        return [replace(fact, standing=Standing.ASSUMED, evidence=evidence) for fact in _config_facts(self.name)]

    def sampling_facts(self, evidence: Evidence) -> list[Fact]:
        for pattern, release, *values in _SAMPLING:
            if re.fullmatch(pattern, self.name):
                shipped = {Key.SHIPPED_BY: self.name + release, **dict(zip(SHIPPED, values, strict=True))}
                return [Fact.read(key, value, Standing.ASSUMED, evidence) for key, value in shipped.items() if value]
        return []


@cache
def _rows() -> Any:
    return read_table(__file__, "models.json")


@cache
def known_models() -> tuple[KnownModel, ...]:
    return tuple(KnownModel(name, row["hub"]) for name, row in _rows().items())


def has_confirmed_context(name: str | None, repository: str | None) -> bool:
    """Whether this is the Hub repository that the named row describes, and the row's context was checked against it."""
    row = _rows().get(name, {})
    return bool(row.get("context_confirmed")) and row["hub"] == repository


@cache
def _config_facts(name: str) -> list[Fact]:
    reading = read_model_config(whole_document(TABLE, _rows()[name]["config"]))
    assert reading
    return reading.facts


# Words that, after a known name, make it another model with another shape.
_OTHER_MODEL = (
    r"(?![-_ ]?(?:mini|multimodal|vision|a\d+b)\b|[\w.-]{0,40}(?:eagle|medusa|draft|minitron|nemotron|prun|distill))"
)


def _pattern(name: str) -> str:
    """Separators vary (`llama3_8b`, `Llama 3 8B`), but digits on both sides keep theirs."""
    parts = re.findall(r"[a-z]+|\d+|[.-]", name.lower())
    pattern = ""
    for before, part, after in zip(["", *parts], parts, [*parts[1:], ""], strict=False):
        if part == ".":
            pattern += "[._]"
        elif part == "-":
            pattern += "[-_ :]" if before.isdigit() and after.isdigit() else "[-_ :]?"
        elif part.isdigit() and before.isalpha() and len(before) > 1:
            pattern += f"[-_ ]?{part}"
        else:
            pattern += part
    return pattern.replace("[-_ :]?v0", "[-_ :]?(?:instruct[-_ ])?v0")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


@cache
def _name(model: KnownModel) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z0-9])(?<!eagle-)(?<!eagle3-){_pattern(model.name)}(?![a-z0-9]|\.\d){_OTHER_MODEL}")


@cache
def _stems() -> list[tuple[str, KnownModel]]:
    return [(_letters(model.name.removesuffix("-v0.1")), model) for model in known_models()]


def named_in(text: str) -> list[KnownModel]:
    """The known models that a path or a sentence names, in its order. Of two at one place, the longer name counts."""
    text, letters = text.lower(), _letters(text)
    found = [(at, model) for stem, model in _stems() if stem in letters for at in _name(model).finditer(text)]
    by_place = {at.start(): model for at, model in sorted(found, key=lambda item: item[0].span())}
    return list(dict.fromkeys(by_place.values()))
