"""The checkpoint's tensors have other names or shapes than the model that its config describes.

The name says why: a quantised tensor that the config does not announce, an adapter that was not merged, Mistral's own
format, or a layout that another version of Transformers saved.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.model_files import WEIGHT_SHAPE_DIFFERS
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import detail

_BITSANDBYTES_TENSORS = ("absmax", "quant_state", "quant_map", ".SCB")
_PARAMETER = r"(?:weight|bias|qweight|qzeros|scales|g_idx|w13_\w+|w2_\w+|\w*_scale\w*|weight_\w+)"
WEIGHT_NAME_UNKNOWN = Message(
    Wording(
        "KeyError: ",
        then=rf"""\\?['"](?P<weight>[\w.]{{0,200}}\.{_PARAMETER}[\w.]*)\\?['"]""",
        generic=True,
        unless=_BITSANDBYTES_TENSORS,
    ),
    Wording(
        "There is no module or parameter named ",
        then=r"'(?P<weight>[\w.]{1,200})'",
        generic=True,
        unless=_BITSANDBYTES_TENSORS,
    ),
    certainty=LIKELY,
)
WEIGHTS_NOT_LOADED = Message(
    Wording("weights were not initialized from checkpoint: ", then=r"\{'(?P<weight>[\w.]{1,200})", generic=True),
    certainty=LIKELY,
)
_QUANTISED_OTHERWISE = (
    "The checkpoint is quantised in other layers, or by another method, than this release expects from its "
    "quantization_config.",
    "Upgrade the runtime, and check that config.json has the quantization_config that the quantising tool wrote, with "
    "the layers that it left out. Or use another quantised checkpoint.",
)


def _explain_unknown(weight: str) -> tuple[str, str]:
    """The explanation and the fix, as the two functions below give too."""
    if re.search("base_model|base_layer|lora_", weight):
        return (
            "These are the names of a PEFT model: its LoRA adapter was saved with it, and not merged.",
            "Call merge_and_unload() before saving. Or serve the base model, and load the adapter as a LoRA.",
        )
    if re.search(r"attention\.w[qkvo]\.|tok_embeddings|feed_forward\.w\d|attention_norm|^output\b", weight):
        return (
            "The name is from Mistral's consolidated format, and the files are being read as Hugging Face's.",
            "Remove consolidated.safetensors if the folder has model-*.safetensors too. Otherwise load it as "
            "Mistral's: --load-format mistral --config-format mistral --tokenizer-mode mistral.",
        )
    is_packed = re.search("qweight|qzeros|g_idx|scale|weight_packed|weight_shape|zero_point", weight)
    is_plain_projection = re.fullmatch(r"(?:model\.)?layers\.\d+\.(?:mlp|self_attn)\.\w+_proj\.weight", weight)
    if is_packed or is_plain_projection:
        return _QUANTISED_OTHERWISE
    if weight in ("embed_tokens.weight", "norm.weight"):
        return (
            "An embedding model is saved without the `model.` prefix, and this release looks for a generative one.",
            "Upgrade the runtime, and serve it as an embedding model (--is-embedding, or --runner pooling).",
        )
    if weight.startswith(("score", "classifier", "v_head")):
        return (
            "This is the head of a reward or classification model, which a generative model does not have.",
            "Serve it as a pooling model (--runner pooling, or --is-embedding), or save it without that head.",
        )
    return (
        "The tensors were saved under other names than this release expects, as happens between Transformers versions.",
        "Upgrade the runtime, or save the model again with the transformers version that the base model's config "
        "names.",
    )


def _explain_absent(weight: str) -> tuple[str, str]:
    if re.search("scale|qweight|qzeros", weight):
        return _QUANTISED_OTHERWISE
    return (
        "A shard is missing from the folder, or the tensors were saved under other names or for another architecture.",
        "Check that every file in model.safetensors.index.json is there, and download any that is not. If all are, "
        "upgrade the runtime, or save the model again with the base model's transformers version.",
    )


def _explain_shape(weight: str) -> tuple[str, str]:
    if re.search("vocab|embed_tokens|lm_head", weight):
        return (
            "The embedding has another number of rows than vocab_size, as after adding tokens while fine-tuning.",
            "Set vocab_size in config.json to the embedding's number of rows.",
        )
    return (
        "The config is another model's, or the weights are quantised and are not being loaded as such.",
        "Use the config.json that was saved with these weights, with its quantization_config, and remove any flag that "
        "overrides it. If it is the right one, upgrade the runtime.",
    )


@rule(
    confirmed_by=[WEIGHT_NAME_UNKNOWN, WEIGHTS_NOT_LOADED, WEIGHT_SHAPE_DIFFERS],
    examples=[
        Example(
            "KeyError: 'layers.35.mlp.gate.g_idx'",
            expect="the quantization_config that the quantising tool wrote",
        ),
        Example(
            "KeyError: 'layers.0.attention.wk.weight'",
            expect="--load-format mistral",
        ),
        Example(
            "KeyError: 'layers.0.mlp.down_proj.base_layer.weight'",
            expect="Call merge_and_unload()",
        ),
        Example("KeyError: 'embed_tokens.weight'", expect="serve it as an embedding model"),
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
            expect="save the model again with the transformers version",
        ),
        Example(
            "ValueError: Following weights were not initialized from checkpoint: "
            "{'model.layers.30.mlp.up_proj.weight'}",
            expect="The checkpoint lacks weights that the model needs",
        ),
        Example(
            "    assert loaded_weight.shape[output_dim] == self.org_vocab_size\nAssertionError",
            expect="Set vocab_size in config.json",
        ),
        Example("    assert param_data.shape == loaded_weight.shape\nAssertionError", expect="not match config.json"),
        Example("KeyError: 'score.weight'", expect="Serve it as a pooling model"),
        Example("KeyError: 'choices'", expect=None),
        Example("KeyError: 'layers.0.mlp.down_proj.weight.absmax'", expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/4989", "https://github.com/vllm-project/vllm/issues/25029"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.confirmed:
        return
    unknown = subject.symptoms(WEIGHT_NAME_UNKNOWN)
    weight = shorten(detail(unknown or subject.confirmed, "weight") or "", 120)
    if unknown:
        title = f"The checkpoint's weight {weight} does not match any parameter of the model"
        explanation, fix = _explain_unknown(weight)
    elif subject.confirmed[0].message is WEIGHTS_NOT_LOADED:
        title = f"The checkpoint lacks weights that the model needs, such as {weight}"
        explanation, fix = _explain_absent(weight)
    else:
        title = "A weight's shape in the checkpoint does not match config.json"
        if weight:
            title += f" ({weight})"
        explanation, fix = _explain_shape(weight)
    yield error(
        title=title,
        explanation=explanation,
        fix=fix,
        evidence=[subject.facts.stated(Key.QUANTIZATION)],
        folds=earlier_errors(subject, subject.confirmed),
    )
