"""The output loops, and the request does not sample as the model's authors intend.

Transformers applies the model's generation_config.json to every call. TensorRT-LLM and Triton do not read its
sampling values, so a request that leaves them out runs with no repetition penalty. A model that behaves in
Transformers can then repeat itself until the token limit.

Sampling is one cause among several: a base model, a missing chat template or a missing stop token also make loops.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.requests.sampling import IGNORES_GENERATION_CONFIG, SHIPPED_SAMPLING, exchanges
from inspectors.diagnosis.rule import LIKELY, POSSIBLE, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.keys import Key

_LOOP = '{"text_output": "' + "Try a travel book, it is light and fun. " * 6 + '"}\n'
_NAMED = "Serving Qwen2-7B-Instruct with TensorRT-LLM.\n"

_SENT_SAMPLING = {
    "repetition_penalty": Key.PENALTY,
    "temperature": Key.TEMPERATURE,
    "top_p": Key.TOP_P,
    "top_k": Key.TOP_K,
}
_OTHER_CAUSES = "check that it is the chat model, and that the prompt has its chat template and stop token."


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            _NAMED + '{"text_input": "A book?", "temperature": 0.1}\n' + _LOOP, expect="repeats one passage 6 times"
        ),
        Example(_LOOP, expect="repeats one passage 6 times"),
        Example(_NAMED + '{"text_output": "Try a travel book, it is light and fun."}', expect=None),
        Example(_NAMED + '{"text_input": "A book?"}', expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/2260"],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts = subject.facts
    unexplained = (each for each in exchanges(subject) if each.overrun is None and not each.is_nan)
    looping = ((each.reply, loop) for each in unexplained if (loop := each.loop))
    if not (found := next(looping, None)):
        return
    output, loop = found
    title = f"The output repeats one passage {loop.times} times"
    shipped = {
        name: fact for name, key in SHIPPED_SAMPLING.items() if (fact := facts.get(key)) and fact.value is not None
    }
    sent = {name: fact for name, key in _SENT_SAMPLING.items() if (fact := facts.get(key)) and fact.value is not None}
    ignored = subject.has(IGNORES_GENERATION_CONFIG)
    evidence = [output.evidence, sent.get("repetition_penalty"), sent.get("temperature")]

    def lower(name: str, unset: float | None) -> bool:
        """Whether the request's value, which is `unset` when it sends none, is below the model's."""
        default = unset if ignored else None
        ours = sent[name].value if name in sent else default
        theirs = shipped[name].value if name in shipped else None
        return isinstance(ours, float) and isinstance(theirs, float) and ours < theirs

    # With no top_k and no top_p the runtime is greedy, whatever the temperature.
    if not (lower("repetition_penalty", 1.0) or lower("temperature", None if sent else 0.0)):
        explanation = "The inputs do not show why. Greedy or near-greedy sampling with no penalty is the usual cause."
        fix = (
            "Send the sampling values of the model's generation_config.json, or a repetition_penalty above 1. Also "
            f"{_OTHER_CAUSES}"
        )
        yield warning(certainty=POSSIBLE, title=title, explanation=explanation, fix=fix, evidence=evidence)
        return

    values = ", ".join(f"{name} {fact}" for name, fact in shipped.items())
    owner = facts.text(Key.SHIPPED_BY)
    explanation = (
        f"{owner} ships {values} (assumed from the model's name). " if owner else f"The model ships {values}. "
    )
    if ignored:
        explanation += f"{subject.runtime} does not apply generation_config.json, so only what a request sends counts. "
    if sent:
        penalty = sent.get("repetition_penalty")
        explanation += f"This request has {f'repetition_penalty {penalty}' if penalty else 'no repetition penalty'}"
        explanation += f" and temperature {sent['temperature']}." if "temperature" in sent else "."
    else:
        explanation += (
            "The request is not among the inputs. If it sends none of these, decoding is greedy with no penalty."
        )
    yield warning(
        certainty=LIKELY if sent else POSSIBLE,
        title=f"{title}, {'likely' if sent else 'possibly'} because the model's sampling defaults are not used",
        explanation=explanation,
        fix=f"Send {values} with each request. If it still loops, {_OTHER_CAUSES}",
        evidence=[*evidence, shipped.get("repetition_penalty") or shipped.get("temperature")],
    )
