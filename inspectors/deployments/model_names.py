"""Which model an engine runs, and what follows from a name alone."""

import re

from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.readers.models.known_models import SHIPPED, KnownModel, named_in

_SHAPE = (Key.LAYERS, Key.HIDDEN_SIZE, Key.HEADS, Key.KV_HEADS, Key.HEAD_SIZE)

_QUANTIZATION = (Key.QUANTIZATION, Key.GROUP_SIZE, Key.WEIGHT_BITS, Key.UNQUANTIZED)
_QUANTIZED = re.compile(
    r"^[\w.-]*?[-_.]((?:gptq-)?int[48]|awq|gptq|(?:nv|mx)?fp4|fp8|w[48]a(?:8|16)|bnb-4bit|bf16|gguf)\b"
)


def with_named_model(facts: Facts) -> Facts:
    """Adds, as assumed, what the built-in table knows and the inputs leave out."""
    plain = facts.without(Key.MODEL_NAME)
    if not (named := _named_model(facts)):
        return plain
    model, evidence = named
    assumed = [fact for fact in model.shape_facts(evidence) if fact.key not in facts]
    if facts.stated(Key.HEADS):
        assumed = [fact for fact in assumed if fact.key in _SHAPE]
    elif scheme := _QUANTIZED.search(evidence.text.lower().partition(model.name.lower())[2]):
        assumed = [fact for fact in assumed if fact.key not in _QUANTIZATION]
        assumed.append(Fact.read(Key.QUANTIZATION, scheme[1], Standing.ASSUMED, evidence))
    if not any(key in facts for key in SHIPPED):
        assumed += model.sampling_facts(evidence)
    return Facts(plain, [Fact(Key.MODEL_NAME, model.name, Standing.ASSUMED, evidence)], assumed)


def _named_model(facts: Facts) -> tuple[KnownModel, Evidence] | None:
    """The one known model that fits. A path that the server loads counts before a mention anywhere else."""
    paths = [(str(fact), fact.evidence) for key in (Key.MODEL_PATH, Key.ENGINE_PATH) for fact in facts.all(key)]
    configs = [fact.evidence.source for fact in facts.all(Key.LAYERS)]
    folders = [(source, Evidence(source, None, source)) for source in configs]
    mentions = [(str(fact), fact.evidence) for fact in reversed(facts.all(Key.MODEL_NAME))]
    for names in (paths + folders, mentions):
        found: dict[KnownModel, Evidence] = {}
        for text, evidence in names:
            for model in named_in(text)[-1:]:  # the innermost folder is the nearest name
                found.setdefault(model, evidence)
        if fitting := [item for item in found.items() if _fits(item[0], item[1], facts)]:
            return fitting[0] if len(fitting) == 1 else None
    return None


def _fits(model: KnownModel, evidence: Evidence, facts: Facts) -> bool:
    shape = Facts(model.shape_facts(evidence))
    same_shape = all(facts.count(key) in (None, shape.count(key)) for key in _SHAPE)
    same_attention = facts.count(Key.ATTENTION_LAYERS) in (None, shape.count(Key.LAYERS))
    return same_shape and same_attention and Key.UNSIZED not in facts


def model_label(facts: Facts) -> str | None:
    """The most informative name. A folder called `model` or `1` is not used."""
    layers = facts.get(Key.LAYERS, Standing.DECLARED)
    folders = (facts.text(Key.MODEL_PATH) or "").rstrip("/").split("/")[-1:]
    if layers:
        folders += layers.evidence.source.split("/")[-2:-1]
    informative = (
        name for name in folders if re.search(r"[A-Za-z].*\d", name) and not re.fullmatch(r"[0-9a-f]{12,}", name)
    )
    return facts.text(Key.MODEL_NAME) or next(informative, None) or facts.text(Key.ARCHITECTURE)
