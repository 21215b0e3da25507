"""A request uses draft logits, and the draft engine has another vocabulary size than the target.

This concerns speculative decoding through Triton's BLS model. Without `use_draft_logits`, only token ids are compared.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.examples.features import built, python_model, request, served
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Stage, Subject, error, rule
from inspectors.facts.keys import Key


def _repository(draft_vocabulary: int) -> dict[str, str]:
    files = {"r/tensorrt_llm_bls/config.pbtxt": python_model("tensorrt_llm_bls", tensorrt_llm_draft_model_name="draft")}
    for name, size in (("tensorrt_llm", 152064), ("draft", draft_vocabulary)):
        files[f"r/{name}/config.pbtxt"] = served(gpt_model_path=f"/r/{name}/1").replace("tensorrt_llm", name)
        files[f"r/{name}/1/config.json"] = built().replace('"head_size"', f'"vocab_size": {size}, "head_size"')
    return files | {"request.json": request(use_draft_logits=True)}


@rule(
    runtimes=["tensorrt-llm"],
    fails_at=Stage.REQUEST,
    examples=[
        Example(_repository(151936), expect="a vocabulary of 151936 tokens"),
        Example(_repository(152064), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    backend = Backend.of(subject)
    asked = backend.asked("use_draft_logits")
    if not asked or backend.name != backend.target_name:
        return
    draft_names = {each.text for each in backend.in_other_models("tensorrt_llm_draft_model_name")}
    drafts = (each for each in subject.deployment.engines if each.name in draft_names)
    draft_size = next((each.facts.stated(Key.VOCAB) for each in drafts), None)
    target_size = subject.facts.stated(Key.VOCAB)
    if draft_size and target_size and draft_size.value != target_size.value:
        draft, target = draft_size.value, target_size.value
        yield error(
            title=f"The draft engine has a vocabulary of {draft} tokens, and the target engine one of {target}",
            explanation="With use_draft_logits, the two models' logits are compared token by token and must be of one "
            "size.",
            fix="Leave use_draft_logits out, or use a draft model with the same vocab_size.",
            evidence=[draft_size, target_size, asked],
            certainty=LIKELY,
        )
