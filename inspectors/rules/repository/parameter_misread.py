"""A backend parameter is not read the way it is written.

The C++ backend takes only `true`, `True`, `TRUE`, `1` and their opposites as booleans, and uses its default for
anything else. It reads a number up to the first odd character: `100,000` is 100, and `1e5` is 1. It logs at most that
the parameter "is not specified".
"""

from collections.abc import Iterator

from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.served import ServedModel
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.values import Unit
from inspectors.formats.pbtxt import PLACEHOLDER
from inspectors.runtimes.triton.parameters import PARAMETERS, convert


def _llm_parameters(subject: Subject) -> Iterator[tuple[ServedModel, Setting]]:
    """Those that the backend converts, and that have a value."""
    known = [each for each in subject.settings.of(Origin.PARAMETER) if each.name in PARAMETERS and each.value]
    for model in subject.records(ServedModel):
        for parameter in known:
            is_its_own = (parameter.model, parameter.evidence.source) == (model.name, model.evidence.source)
            if model.serves_llm and is_its_own and not PLACEHOLDER.search(str(parameter.value)):
                yield model, parameter


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(pbtxt(max_tokens_in_paged_kv_cache="100,000"), expect="which the backend reads as 100"),
        Example(pbtxt(enable_kv_cache_reuse="no"), expect='enable_kv_cache_reuse is "no", which the backend ignores'),
        Example(
            pbtxt(max_tokens_in_paged_kv_cache="100000", enable_kv_cache_reuse="False", max_beam_width=""), expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for model, parameter in _llm_parameters(subject):
        key, written = PARAMETERS[parameter.name], str(parameter.value)
        value, is_as_written = convert(key, written, python_backend=model.backend == "python")
        if is_as_written:
            continue
        if key is Key.FRACTION and isinstance(value, float) and not 0 < value < 1:
            continue  # fatal, and reported as such by its own rule
        setting = subject.spell(key)
        if value is not None:
            outcome, explanation = f"reads as {str(value).lower()}", "It gives no error for that."
        else:
            defaults = (engine.facts.get(key, Standing.DEFAULT) for engine in subject.deployment.engines)
            default = next((f", which is {fact}" for fact in defaults if fact), "")
            outcome, explanation = "ignores", f"It gives no error for that, and uses its default{default}."
        form = '"true" or "false"' if key.unit is Unit.FLAG else "plain digits, with no unit or separator"
        yield warning(
            title=f'{setting} is "{shorten(written, 60)}", which the backend {outcome}',
            explanation=explanation,
            fix=f"Write {setting} as {form}.",
            evidence=[parameter],
        )
