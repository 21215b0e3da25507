"""A config.pbtxt still has a template placeholder where a value is required.

Outside quotes, `${…}` is a syntax error. Inside quotes it is fatal only for the backend, the model type, the engine
path and the tokenizer folder. Any other quoted placeholder just leaves the default, which is normal and not reported.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import after_unread_configs
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.rule import ERROR, INFO, Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.diagnosis.symptoms.general import CONFIG_UNREADABLE
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.units import listed

PLACEHOLDER = Message(
    Wording("unable to find backend library for backend '", then=r"(?P<placeholder>\$\{\w+\})'"),
    Wording("libtriton_${", pattern=r"libtriton_(?P<placeholder>\$\{\w+\})\.so"),
    Wording("unable to find '", then=r"(?P<placeholder>\$\{\w+\})/model\.py'"),
    runtime="triton",
    sign=Sign.PLACEHOLDER,
)

_FILL = "python fill_template.py -i repo/{}/config.pbtxt engine_dir:/e"
_QUEUE = "dynamic_batching { default_queue_policy { max_queue_size: ${max_queue_size} } }"


def _filled(subject: Subject) -> set[tuple[str | None, str]]:
    """Models and the placeholders that a script fills in them. A variable may stand for any model, which is None."""
    return {
        (None if "$" in (model := fill.details["model"]) else model, name)
        for fill in subject.symptoms(Sign.PLACEHOLDER_FILLED)
        for name in (fill.details["placeholder"], *fill.details.get("defaults", "").split())
    }


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            pbtxt(extra="max_batch_size: ${triton_max_batch_size}"),
            expect="The config of tensorrt_llm still has ${triton_max_batch_size} unfilled",
        ),
        Example(
            pbtxt("${triton_backend}", gpt_model_type="inflight_fused_batching"),
            expect="The config of tensorrt_llm still has ${triton_backend} unfilled",
        ),
        Example(
            pbtxt(gpt_model_path="${engine_dir}"), expect="The config of tensorrt_llm still has ${engine_dir} unfilled"
        ),
        Example(
            pbtxt(gpt_model_path="${engine_dir}") + _FILL.format("draft"),
            expect="The config of tensorrt_llm still has ${engine_dir} unfilled",
        ),
        Example(
            {"models/ranker/config.pbtxt": 'name: "ranker"\nbackend: "python"\nmax_batch_size: {{ batch }}\n'},
            expect="The config of ranker still has {{ batch }} unfilled",
        ),
        Example(
            pbtxt("python", tokenizer_dir="${tokenizer_dir}") + "\nValueError: no such tokenizer: '${tokenizer_dir}'",
            expect="The config of tensorrt_llm still has ${tokenizer_dir} unfilled",
        ),
        Example(pbtxt(gpt_model_path="${engine_dir}", encoder_model_path="/engines/encoder"), expect=None),
        Example(pbtxt(max_tokens_in_paged_kv_cache="${max_tokens_in_paged_kv_cache}"), expect=None),
        Example(pbtxt(gpt_model_path="${engine_dir}") + _FILL.format("tensorrt_llm"), expect=None),
        Example(pbtxt(gpt_model_path="${engine_dir}") + _FILL.format("${model}"), expect=None),
        Example(pbtxt(gpt_model_path="${engine_dir}", extra=_QUEUE) + _FILL.format("tensorrt_llm"), expect=None),
        Example(pbtxt(extra="max_batch_size: {{ .Values.batch }}"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    found = subject.symptoms(Sign.PLACEHOLDER)
    logged = [symptom for symptom in found if symptom.logged]
    by_model: dict[str, list[Symptom]] = {}
    filled = _filled(subject)
    for symptom in found:
        name = symptom.details["placeholder"]
        if not symptom.logged and not {(symptom.details["model"], name), (None, name)} & filled:
            by_model.setdefault(symptom.details["model"], []).append(symptom)
    parse_errors = [s for s in subject.symptoms(CONFIG_UNREADABLE) if s.details["problem"].rstrip('"').endswith("$")]
    # Templates are often filled in by the start script, after the copy that was handed over.
    started = subject.started and not logged and not parse_errors

    for model, own in (by_model or ({"": []} if logged or parse_errors else {})).items():
        lines, names = {str(s.evidence.line) for s in own}, {s.details["placeholder"] for s in own}
        confirming = [s for s in logged if not own or s.details["placeholder"] in names]
        # In a paste the line numbers are no longer the file's, and with one candidate they are not needed.
        confirming += [s for s in parse_errors if len(by_model) <= 1 or s.details["line"] in lines]
        # A Python model fails on the unfilled text itself.
        confirming += [s for s in subject.symptoms(Sign.ERROR) if any(name in s.evidence.text for name in names)]
        names = names or {s.details["placeholder"] for s in logged}
        shown = listed([*sorted(names)[:4], *([f"{len(names) - 4} more"] if len(names) > 4 else [])])
        hint = ' The backend is "tensorrtllm".' if "${triton_backend}" in names else ""
        only_backend = bool(own) and names == {"${triton_backend}"} and not started
        yield Problem(
            severity=INFO if started else ERROR,
            title=f"{f'The config of {model}' if model else 'A config.pbtxt'} still has {shown or 'a placeholder'} "
            "unfilled",
            explanation="The server started, so it runs on a filled-in copy; its real values are unknown."
            if started
            else "A value is required there, so the model does not load from this template.",
            fix=f"Fill it in by hand, or with tools/fill_template.py -i.{hint}",
            evidence=[*confirming, *own],
            patch=edits.Edit(own[0].evidence, r"\$\{triton_backend\}", "tensorrtllm") if only_backend else None,
            folds=[] if started else [*parse_errors, *after_unread_configs(subject)],
        )
