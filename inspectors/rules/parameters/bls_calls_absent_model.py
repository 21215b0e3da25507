"""The BLS model calls an LLM by a name that the repository does not have.

It calls `tensorrt_llm` unless `tensorrt_llm_model_name` says otherwise, so renaming the LLM's folder breaks it.
Triton checks an ensemble's steps when it loads them, but not a BLS model's calls.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.features import python_model, served
from inspectors.diagnosis.examples.repository import client_error
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.versions import Span

CALLS_PLACEHOLDER = Message(
    "Failed for execute the inference request. Model '${{{name:word}}}'",
    "Request for unknown model: '${{{name:word}}}'",
    runtime="tensorrt-llm",
)


def _models_are_all_known(subject: Subject, backend: Backend) -> bool:
    """A repository may be shared in part, so this needs the tokenizer models and exactly one LLM."""
    names = {model.name for model in subject.deployment.models}
    is_filled_later = any(fill.name == "tensorrt_llm_model_name" for fill in backend.fills)
    return {"preprocessing", "postprocessing"} <= names and len(subject.deployment.engines) == 1 and not is_filled_later


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[CALLS_PLACEHOLDER],
    versions=Span("0.9"),
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            {
                "r/preprocessing/config.pbtxt": python_model("preprocessing"),
                "r/postprocessing/config.pbtxt": python_model("postprocessing"),
                "r/tensorrt_llm_bls/config.pbtxt": python_model(
                    "tensorrt_llm_bls", tensorrt_llm_model_name="tensorrt_llm"
                ),
                "r/chat/config.pbtxt": served().replace("tensorrt_llm", "chat"),
            },
            expect="The BLS model calls tensorrt_llm",
        ),
        Example(
            client_error("Request for unknown model: '${tensorrt_llm_model_name}' is not found"),
            expect="tensorrt_llm_model_name was never filled in",
        ),
        Example(
            {
                "r/preprocessing/config.pbtxt": python_model("preprocessing"),
                "r/postprocessing/config.pbtxt": python_model("postprocessing"),
                "r/tensorrt_llm_bls/config.pbtxt": python_model("tensorrt_llm_bls", tensorrt_llm_model_name="chat"),
                "r/chat/config.pbtxt": served().replace("tensorrt_llm", "chat"),
            },
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if name := subject.field("name"):
        yield error(
            title=f"The BLS model's {name} was never filled in, so it calls a model by the placeholder's name",
            explanation="The placeholder is inside quotes, so the model loads, and each request fails.",
            fix=f"Set {name} in the BLS model's config.pbtxt to the name of that model's folder, which for the LLM is "
            "usually tensorrt_llm.",
            evidence=[],
        )
        return
    backend = Backend.of(subject)
    models = {model.name: model for model in subject.deployment.models}
    bls, llm, called = models.get("tensorrt_llm_bls"), backend.name, backend.target_name
    if not bls or not bls.whole or not llm or "draft" in llm or called in models:
        return
    if _models_are_all_known(subject, backend):
        given = next(iter(backend.in_other_models("tensorrt_llm_model_name")), None)
        yield error(
            title=f"The BLS model calls {called}, but the repository's LLM is named {llm}",
            explanation="Every model loads, and then each request to the BLS model fails with: Request for unknown "
            "model.",
            fix=f"Set tensorrt_llm_model_name to {llm} in the BLS model's config.pbtxt.",
            evidence=[given or bls.evidence, models[llm].evidence],
            certainty=LIKELY,
            patch=edits.change(given, llm),
        )
