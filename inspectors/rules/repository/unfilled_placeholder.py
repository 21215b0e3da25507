"""A config.pbtxt still has a template placeholder where a value is required.

Outside quotes, `${…}` is a syntax error. Inside quotes it is fatal only for the backend, the model type, the engine
path and the tokenizer folder. Any other quoted placeholder just leaves the default, which is normal and not reported.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.repository import complaints_about_unread_steps, stops_at_placeholder
from inspectors.diagnosis.edits import Edit
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import INFO, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.repository import CONFIG_UNREADABLE
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.topics.repository import TemplateFill
from inspectors.facts.units import listed

BACKEND_IS_PLACEHOLDER = Message(
    Wording("unable to find backend library for backend '", then=r"(?P<placeholder>\$\{\w+\})'"),
    Wording("libtriton_${", pattern=r"libtriton_(?P<placeholder>\$\{\w+\})\.so"),
    Wording("unable to find '", then=r"(?P<placeholder>\$\{\w+\})/model\.py'"),
    runtime="triton",
)

MAX_NAMED = 4
_BACKEND = "${triton_backend}"
_FILLED_BY_DEFAULT = ("${max_queue_size}", "${max_queue_delay_microseconds}")
"""fill_template.py has defaults for these: the first by 0.12, and the second by 0.19."""


def _is_filled_by_script(subject: Subject, model: str, placeholder: str) -> bool:
    """A variable in the script's path may stand for any model."""
    fills = [fill for fill in subject.records(TemplateFill) if fill.model == model or "$" in fill.model]
    if fills and placeholder in _FILLED_BY_DEFAULT:
        return True
    return any(placeholder == "${" + fill.name + "}" for fill in fills)


def _unfilled_by_model(subject: Subject) -> dict[str, list[Symptom]]:
    by_model: dict[str, list[Symptom]] = {}
    for symptom in subject.symptoms(Sign.PLACEHOLDER):
        model, name = symptom.details["model"], symptom.details["placeholder"]
        if not _is_filled_by_script(subject, model, name):
            by_model.setdefault(model, []).append(symptom)
    return by_model


def _names(symptoms: list[Symptom]) -> list[str]:
    return sorted({symptom.details["placeholder"] for symptom in symptoms})


def _unfilled(model: str, names: list[str], evidence: list[Symptom]) -> Problem:
    shown = names[:MAX_NAMED]
    if len(names) > MAX_NAMED:
        shown.append(f"{len(names) - MAX_NAMED} more")
    file = f"The config of {model}" if model else "A config.pbtxt"
    fix = "Fill it in by hand, or with tools/fill_template.py -i."
    if _BACKEND in names:
        fix += ' The backend is "tensorrtllm".'
    return error(
        title=f"{file} still has {listed(shown) or 'a placeholder'} unfilled",
        explanation="A value is required there, so the model does not load from this template.",
        fix=fix,
        evidence=evidence,
    )


_FILL = "python fill_template.py -i repo/{}/config.pbtxt engine_dir:/e"
_QUEUE = "dynamic_batching { default_queue_policy { max_queue_size: ${max_queue_size} } }"


@rule(
    Scope.DEPLOYMENT,
    runtimes=["triton"],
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
        Example(
            refusal(
                "Invalid argument: unable to find backend library for backend '${triton_backend}', try specifying "
                "runtime"
            ),
            expect="A config.pbtxt still has ${triton_backend} unfilled",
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
    by_model = _unfilled_by_model(subject)
    refusals = subject.symptoms(BACKEND_IS_PLACEHOLDER)
    parse_errors = list(filter(stops_at_placeholder, subject.symptoms(CONFIG_UNREADABLE)))
    folds = [*parse_errors, *complaints_about_unread_steps(subject)]
    if not by_model and (refusals or parse_errors):
        yield _unfilled("", _names(refusals), [*refusals, *parse_errors])._replace(folds=folds)

    for model, own in by_model.items():
        names, numbers = _names(own), {str(symptom.evidence.line) for symptom in own}
        confirming = [line for line in refusals if line.details["placeholder"] in names]
        # In a paste the line numbers are no longer the file's, and with one candidate they are not needed.
        confirming += [line for line in parse_errors if len(by_model) == 1 or line.details["line"] in numbers]
        # A Python model fails on the unfilled text itself.
        errors = subject.symptoms(Sign.ERROR)
        confirming += [line for line in errors if any(name in line.evidence.text for name in names)]
        problem = _unfilled(model, names, [*confirming, *own])
        if subject.started and not refusals and not parse_errors:
            # Templates are often filled in by the start script, after the copy that was handed over.
            explanation = "The server started, so it runs on a filled-in copy; its real values are unknown."
            yield problem._replace(severity=INFO, explanation=explanation)
        else:
            patch = Edit(own[0].evidence, re.escape(_BACKEND), "tensorrtllm") if names == [_BACKEND] else None
            yield problem._replace(patch=patch, folds=folds)
