"""TensorRT-LLM: the tokenizer, BLS and draft models around the LLM."""

from pathlib import PurePosixPath

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.setup import above, outside
from inspectors.facts.finding import Severity
from inspectors.facts.keys import Key
from inspectors.facts.served import ServedModel
from inspectors.facts.settings import Origin
from inspectors.facts.topics.features import FeatureNotice, FeatureSign, Quoted
from inspectors.facts.topics.parameters import ParameterNotice, ParameterSign
from inspectors.facts.topics.repository import ModelFolder
from inspectors.facts.versions import Span
from inspectors.runtimes.common.restrictions import Found, Restriction, topic_of

Row = Restriction[Backend]
INFO, WARNING = Severity.INFO, Severity.WARNING

_TOKENIZER_KEYS = ("tokenizer_dir", "tokenizer_type", "visual_model_path", "multimodal_model_path", "max_num_images")


def _bls(s: Backend) -> ServedModel | None:
    """The BLS model, if it calls this engine."""
    keyed = s.deployment.settings.all("accumulate_tokens tensorrt_llm_model_name", Origin.PARAMETER)
    names = {"tensorrt_llm_bls", *(each.model for each in keyed if each.model)}
    models = (model for model in s.deployment.models if model.name in names and not model.serves_llm)
    return next(models, None) if s.engine.name == s.target_name else None


def _modes_differ(s: Backend) -> Found:
    bls, llm = _bls(s), s.model
    if not (bls and llm and {bls.decoupled, llm.decoupled} == {True, False}):
        return {}
    sides = {"bls": bls, "llm": llm}
    return {name: Quoted(str(m.decoupled).lower(), m.decoupled_evidence or m.evidence) for name, m in sides.items()}


def _token_by_token(s: Backend) -> Found:
    bls, given = _bls(s), next(iter(s.beside("accumulate_tokens")), None)
    return {"off": outside(given, "true yes 1 t") if bls and bls.decoupled else None}


def _absent_callee(s: Backend) -> Found:
    """A repository may be handed over in part, so this needs the tokenizer models and exactly one LLM."""
    models = {model.name: model for model in s.deployment.models}
    bls, whole = models.get("tensorrt_llm_bls"), {"preprocessing", "postprocessing"} <= models.keys()
    fills = any(each.evidence.text.startswith("tensorrt_llm_model_name:") for each in s.deployment.symptoms)
    if not (bls and bls.whole and whole and s.engine.name) or fills or s.target_name in models:
        return {}
    called = next(iter(s.beside("tensorrt_llm_model_name")), Quoted(s.target_name, bls.evidence))
    only = len(s.deployment.engines) == 1 and "draft" not in s.engine.name
    return {"called": called, "llm": Quoted(s.engine.name, models[s.engine.name].evidence) if only else None}


def _tokenizers(s: Backend) -> Found:
    folders = {each.model: each for each in s.beside("tokenizer_dir")}
    first, last = folders.get("preprocessing"), folders.get("postprocessing")
    if not (first and last and s.engine.name) or s.parameter("encoder_model_path"):
        return {}
    # A copy inside each model's own folder is usual.
    names = {PurePosixPath(each.text).name.lower() for each in (first, last) if str(each.model) not in each.text}
    return {"first": first, "last": last if len(names) == 2 else None}


def _few_callers(s: Backend) -> Found:
    fills = (each.evidence for each in s.deployment.symptoms if each.evidence.text.startswith("bls_instance_count:"))
    count = next((Quoted(each.text.partition(":")[2], each) for each in fills), None)
    if (bls := _bls(s)) and bls.instances:
        count = Quoted(str(bls.instances[0]), bls.instances[1])
    return {"count": count, "batch": above(s.facts.stated(Key.MAX_BATCH_SIZE), count)}


def _absent_tokenizer(s: Backend) -> Found | None:
    """Only a path that leads into the repository at hand can be followed."""
    for given in s.beside("tokenizer_dir"):
        for folder in s.deployment.records_of(ModelFolder):
            place = "/".join(PurePosixPath(folder.path).parts[-2:])
            _, leads_here, inner = f"/{PurePosixPath(given.text)}".partition(f"/{place}/")
            is_listed = "/" in place and inner.count("/") < 3 and ".." not in inner
            if leads_here and is_listed and folder.files("1") and inner not in folder.entries:
                return {"path": given}
    return None


def _other_vocabulary(s: Backend) -> Found:
    names = {each.text for each in s.beside("tensorrt_llm_draft_model_name")}
    draft = next((each.facts.stated(Key.VOCAB) for each in s.deployment.engines if each.name in names), None)
    target = s.facts.stated(Key.VOCAB) if s.engine.name == s.target_name else None
    differ = draft and target and draft.value != target.value
    return {"draft": draft if differ else None, "target": target, "asked": s.asked("use_draft_logits")}


_ROWS = (
    Row(
        ParameterSign.TOKENIZER_PATH,
        "tokenizer_dir is {path}, and the repository has no such folder",
        "Transformers then takes the path for the name of a model on the Hub, and the model does not load.",
        "Copy the tokenizer's files there, or set tokenizer_dir to the Hugging Face model's folder in the container.",
        when=_absent_tokenizer,
        severity=WARNING,
    ),
    Row(
        ParameterSign.TOKENIZER_PATH,
        "The config of preprocessing or postprocessing lacks a parameter that its model.py reads",
        "The config and model.py come from different releases of the backend, or the entry was deleted.",
        "Add the key that the error names under parameters, or copy both files again from one release.",
        tuple(f"Internal: KeyError: '{name}'" for name in _TOKENIZER_KEYS),
        folds=tuple(f"KeyError: '{name}'" for name in _TOKENIZER_KEYS),
    ),
    Row(
        ParameterSign.CALLEE_MISSING,
        "The BLS model calls {called}, but the repository's LLM is named {llm}",
        "Every model loads, and then each request to the BLS model fails with: Request for unknown model.",
        "Set tensorrt_llm_model_name to {llm} in the BLS model's config.pbtxt.",
        when=_absent_callee,
        span=Span("0.9"),
        cure=("called", "{llm}"),
        late=True,
    ),
    Row(
        ParameterSign.CALLEE_MISSING,
        "The BLS model's {name} was never filled in, so it calls a model by the placeholder's name",
        "The placeholder is inside quotes, so the model loads, and each request fails.",
        "Set {name} in the BLS model's config.pbtxt to the name of that model's folder, which for the LLM is usually "
        "tensorrt_llm.",
        (
            "Failed for execute the inference request. Model '${{{name:word}}}'",
            "Request for unknown model: '${{{name:word}}}'",
        ),
    ),
    Row(
        ParameterSign.TEMPLATE_OF_OTHER_RELEASE,
        "The BLS model sends {model}processing {given} of the {wanted} inputs that its config requires",
        "The client's request is not at fault: the BLS model's own code makes this call.",
        "Copy the BLS and {model}processing folders again from one release of the backend. Or mark the inputs that are "
        "not sent as optional: true.",
        "Model {model:word}processing - Error when running inference: {:text}expected {wanted} inputs but got {given} ",
    ),
    Row(
        FeatureSign.DRAFT_VOCABULARY,
        "The draft engine has a vocabulary of {draft} tokens, and the target engine one of {target}",
        "With use_draft_logits, the two models' logits are compared token by token and must be of one size.",
        "Leave use_draft_logits out, or use a draft model with the same vocab_size.",
        when=_other_vocabulary,
    ),
    Row(
        FeatureNotice.UNUSED,
        "The BLS model's instance count is {count}, and the engine can run {batch} requests at once",
        "A BLS instance serves one request at a time, so calls to the BLS model never fill the engine's batch.",
        "If clients call the BLS model, raise its count (bls_instance_count) towards {batch}. Each instance is a "
        "Python process. The ensemble has no such limit.",
        when=_few_callers,
        severity=INFO,
    ),
    Row(
        ParameterNotice.PIPELINE_DISAGREES,
        "decoupled is {bls} in the BLS model and {llm} in the LLM that it calls",
        "The BLS model chooses how to call the LLM from its own setting, so streaming or all of its requests fail.",
        "Give model_transaction_policy the same decoupled value in both: true, if any client streams.",
        when=_modes_differ,
        severity=WARNING,
    ),
    Row(
        ParameterNotice.PIPELINE_DISAGREES,
        "preprocessing uses the tokenizer in {first}, and postprocessing the one in {last}",
        "Unless the two are copies, the model's tokens are decoded with another vocabulary and the text is garbled.",
        "Set tokenizer_dir to the served model's own tokenizer in both.",
        when=_tokenizers,
        severity=WARNING,
    ),
    Row(
        FeatureNotice.UNUSED,
        "The BLS model streams with accumulate_tokens off",
        "Each token is decoded alone. Some tokenizers then lose the spaces between words, or split characters.",
        'If streamed text looks like that, set accumulate_tokens to "true". Each response then holds all text so far.',
        when=_token_by_token,
        cure=("off", "true"),
        severity=INFO,
    ),
)

TOPIC = topic_of(_ROWS, Backend)
