"""The output is `!!!!`, padding or gibberish.

When activations overflow to NaN, token 0 is chosen again and again. It is `!` in Qwen's and Llama 3's vocabularies, and
a special token that decodes to nothing in Gemma's. The usual cause is float16 for a model that was trained in bfloat16.
Gibberish in mixed scripts comes from a high temperature, or from a quantised cache or weights that are read wrongly.
An empty answer has other causes too, so it counts only in float16.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import is_in_unsafe_float16
from inspectors.diagnosis.context.requests.lengths import has_built_limits
from inspectors.diagnosis.context.requests.sampling import exchanges
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.requests import answer, chat, line, serve
from inspectors.diagnosis.rule import ERROR, LIKELY, POSSIBLE, WARNING, Example, Message, Problem, Scope, Subject, rule
from inspectors.facts.fact import Evidence, Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Setting
from inspectors.facts.symptom import Symptom

PROBABILITIES_NAN = Message("probability tensor contains either", "Out of range float values are not JSON compliant")

_EXCLAMATIONS = answer("!" * 40, "length")
_GIBBERISH = answer("theщи的ing한국olaعلىtedของ漢abcдяxy" * 2, "length")


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            model_config() + serve("--dtype float16") + _EXCLAMATIONS,
            expect="its output is garbage, likely from an overflow in float16",
        ),
        Example(
            serve("--kv-cache-dtype fp8") + _GIBBERISH, expect="The output is gibberish, possibly from the fp8 KV cache"
        ),
        Example(
            serve() + chat(temperature=1.9) + _GIBBERISH,
            expect="The output is gibberish, likely from a temperature of 1.9",
        ),
        Example(
            serve("--dtype half") + answer("", "length"),
            expect="its output is garbage, likely from an overflow in float16",
        ),
        Example(
            serve() + "RuntimeError: probability tensor contains either `inf`, `nan` or element < 0",
            expect="its output is garbage",
        ),
        Example(line(text_output="<unk>" * 20), expect="its output is garbage"),
        Example(serve() + answer("", "length"), expect=None),
        Example(serve("--dtype half") + answer("", "length", tool_calls=[{"id": "1"}]), expect=None),
        Example(serve() + answer("Well done!!! You passed the exam."), expect=None),
        Example(serve() + answer("Hello, щивет, 你好, 안녕, مرحبا."), expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/17154", "https://github.com/vllm-project/vllm/issues/22881"],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, logged = subject.facts, subject.symptoms(PROBABILITIES_NAN)
    candidates = (each for each in exchanges(subject) if not each.is_blank or facts.text(Key.DTYPE) == "float16")
    seen = next((each for each in candidates if each.is_nan or each.is_gibberish), None)
    if not (seen or logged) or (seen and seen.is_nan and not logged and is_in_unsafe_float16(facts)):
        return
    is_nan = not seen or seen.is_nan
    what = "The model's logits are NaN, so its output is garbage" if is_nan else "The output is gibberish"
    dtype, cache, weights = facts.get(Key.DTYPE), facts.stated(Key.KV_DTYPE), facts.stated(Key.QUANTIZATION)
    temperature = seen.field("temperature") if seen else None
    severity = ERROR if logged or (seen and seen.reply.api) else WARNING
    certainty = POSSIBLE
    evidence: list[Symptom | Evidence | Fact | Setting | None] = [*logged, seen.reply.evidence if seen else None]
    again = ", and convert and build the engine again" if has_built_limits(subject) else ""
    if temperature and not is_nan and (temperature.number or 0) >= 1.5:
        severity, certainty, title = WARNING, LIKELY, f"{what}, likely from a temperature of {temperature.text}"
        explanation = "At such a temperature unlikely tokens are drawn, and each one leads the model further astray."
        fix = "Lower temperature to 1 or less."
        evidence.append(temperature)
    elif is_nan and dtype and dtype.value == "float16":
        certainty, title = LIKELY, f"{what}, likely from an overflow in float16"
        explanation = (
            "float16 ends at 65,504, and the activations of models that were trained in bfloat16 can be larger."
        )
        setting = subject.spell(Key.DTYPE)
        fix = f"Set {setting} to bfloat16{again}. On a GPU older than Ampere use float32, which doubles the memory."
        evidence += [dtype, facts.get(Key.DTYPE, Standing.DECLARED)]
    elif cache and cache.value in ("fp8", "int8", "nvfp4"):
        title = f"{what}, possibly from the {cache} KV cache"
        explanation = (
            "A quantised cache needs scales that fit the model, and some models and kernels fail without them."
        )
        fix = f"Run without {subject.spell(Key.KV_DTYPE)} {cache}{again}. The KV cache then holds fewer tokens."
        evidence.append(cache)
    elif weights:
        title = f"{what}, possibly from the {weights} quantisation"
        explanation = "Bad scales, or a kernel that reads this format wrongly, corrupt every layer's result."
        fix = "Try the unquantised model to confirm it. Then quantise again, or upgrade the runtime."
        evidence.append(weights)
    else:
        title = what
        explanation = "The inputs do not show why. Overflow in float16, or damaged weights, is the usual cause."
        fix = "Run in bfloat16, and check that the same weights and tokenizer answer properly in Transformers."
    yield Problem(
        severity=severity, certainty=certainty, title=title, explanation=explanation, fix=fix, evidence=evidence
    )
