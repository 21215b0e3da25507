"""The checkpoint's tensors have other names or shapes than the model that its config describes.

The name says why: a quantised tensor that the config does not announce, an adapter that was not merged, Mistral's own
format, or a layout that another version of Transformers saved.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import BITSANDBYTES_TENSORS, fatal, wrapped
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.model_files import WEIGHT_NAME_UNKNOWN, WEIGHT_SHAPE_DIFFERS
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import detail

WEIGHTS_NOT_LOADED = Message(
    Wording("weights were not initialized from checkpoint: ", then=r"\{'(?P<weight>[\w.]{1,200})", generic=True)
)

_QUANTISED = (
    "The checkpoint is quantised in other layers, or by another method, than this release expects from its "
    "quantization_config.",
    "Upgrade the runtime, and check that config.json has the quantization_config that the quantising tool wrote, with "
    "the layers that it left out. Or use another quantised checkpoint.",
)
_RESAVED = (
    "The tensors were saved under other names than this release expects, as happens between Transformers versions.",
    "Upgrade the runtime, or save the model again with the transformers version that the base model's config names.",
)
_OF_NAMES = {
    r"base_model|base_layer|lora_": (
        "These are the names of a PEFT model: its LoRA adapter was saved with it, and not merged.",
        "Call merge_and_unload() before saving. Or serve the base model, and load the adapter as a LoRA.",
    ),
    r"attention\.w[qkvo]\.|tok_embeddings|feed_forward\.w\d|attention_norm|^output\b": (
        "The name is from Mistral's consolidated format, and the files are being read as Hugging Face's.",
        "Remove consolidated.safetensors if the folder has model-*.safetensors too. Otherwise load it as Mistral's: "
        "--load-format mistral --config-format mistral --tokenizer-mode mistral.",
    ),
    r"qweight|qzeros|g_idx|scale|weight_packed|weight_shape|zero_point": _QUANTISED,
    r"^(?:embed_tokens|norm)\.weight$": (
        "An embedding model is saved without the `model.` prefix, and this release looks for a generative one.",
        "Upgrade the runtime, and serve it as an embedding model (--is-embedding, or --runner pooling).",
    ),
    r"^(?:score|classifier|v_head)": (
        "This is the head of a reward or classification model, which a generative model does not have.",
        "Serve it as a pooling model (--runner pooling, or --is-embedding), or save it without that head.",
    ),
    r"^(?:model\.)?layers\.\d+\.(?:mlp|self_attn)\.\w+_proj\.weight$": _QUANTISED,
    r"": _RESAVED,
}
_OF_ABSENT = {
    r"scale|qweight|qzeros": _QUANTISED,
    r"": (
        "A shard is missing from the folder, or the tensors were saved under other names or for another architecture.",
        "Check that every file in model.safetensors.index.json is there, and download any that is not. If all are, "
        "upgrade the runtime, or save the model again with the base model's transformers version.",
    ),
}
_OF_SHAPES = {
    r"vocab|embed_tokens|lm_head": (
        "The embedding has another number of rows than vocab_size, as after adding tokens while fine-tuning.",
        "Set vocab_size in config.json to the embedding's number of rows.",
    ),
    r"": (
        "The config is another model's, or the weights are quantised and are not being loaded as such.",
        "Use the config.json that was saved with these weights, with its quantization_config, and remove any flag that "
        "overrides it. If it is the right one, upgrade the runtime.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "KeyError: 'layers.35.mlp.gate.g_idx'",
            expect="The checkpoint's weight layers.35.mlp.gate.g_idx does not match any",
        ),
        Example(
            "KeyError: 'layers.0.attention.wk.weight'",
            expect="The checkpoint's weight layers.0.attention.wk.weight does not match",
        ),
        Example(
            "KeyError: 'layers.0.mlp.down_proj.base_layer.weight'",
            expect="The checkpoint's weight layers.0.mlp.down_proj.base_layer.weight does",
        ),
        Example(
            "KeyError: 'embed_tokens.weight'", expect="The checkpoint's weight embed_tokens.weight does not match any"
        ),
        Example(
            "AssertionError: Variable Shape not match, Variable [ linear_3.w_0 ] need tensor with shape [96, 64] but "
            "load set tensor with shape [80, 64]",
            expect="not match config.json (linear_3.w_0)",
        ),
        Example(
            "AssertionError: Shape mismatch: param [96, 64] vs loaded_weight [80, 64]", expect="not match config.json"
        ),
        Example(
            "ValueError: There is no module or parameter named 'language_model' in Gemma3ForCausalLM",
            expect="The checkpoint's weight language_model does not match any parameter",
        ),
        Example(
            "ValueError: Following weights were not initialized from checkpoint: "
            "{'model.layers.30.mlp.up_proj.weight'}",
            expect="The checkpoint lacks weights that the model needs",
        ),
        Example(
            "    assert loaded_weight.shape[output_dim] == self.org_vocab_size\nAssertionError",
            expect="not match config.json (org_vocab_size)",
        ),
        Example("    assert param_data.shape == loaded_weight.shape\nAssertionError", expect="not match config.json"),
        Example("KeyError: 'choices'", expect=None),
        Example("KeyError: 'layers.0.mlp.down_proj.weight.absmax'", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/4989", "https://github.com/vllm-project/vllm/issues/25029"],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    unknown = fatal(subject, WEIGHT_NAME_UNKNOWN)
    seen = unknown or fatal(subject, WEIGHTS_NOT_LOADED, WEIGHT_SHAPE_DIFFERS)
    weight = shorten(detail(seen, "weight") or "", 120)
    if not seen or re.search(BITSANDBYTES_TENSORS, weight):
        return
    if unknown:
        title = f"The checkpoint's weight {weight} does not match any parameter of the model"
    elif seen[0].sign is WEIGHTS_NOT_LOADED:
        title = f"The checkpoint lacks weights that the model needs, such as {weight}"
    else:
        title = f"A weight's shape in the checkpoint does not match config.json{f' ({weight})' * bool(weight)}"
    is_shape = seen[0].sign is WEIGHT_SHAPE_DIFFERS
    kinds = _OF_SHAPES if is_shape else _OF_NAMES if unknown else _OF_ABSENT
    why, fix = next(advice for pattern, advice in kinds.items() if re.search(pattern, weight))
    yield error(
        certainty=LIKELY,
        title=title,
        explanation=why,
        fix=fix,
        evidence=[*seen, subject.facts.stated(Key.QUANTIZATION)],
        folds=[*wrapped(subject, seen), *subject.symptoms(WEIGHT_SHAPE_DIFFERS)],
    )
