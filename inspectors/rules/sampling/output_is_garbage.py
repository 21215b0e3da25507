"""The output is `!!!!`, padding or gibberish.

When activations overflow to NaN, token 0 is chosen again and again. It is `!` in Qwen's and Llama 3's vocabularies, and
a special token that decodes to nothing in Gemma's. The usual cause is float16 for a model that was trained in bfloat16.
Gibberish in mixed scripts comes from a high temperature, or from a quantised cache or weights that are read wrongly.
An empty answer has other causes too, so it counts only in float16.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.dtypes import is_in_unsafe_float16
from inspectors.diagnosis.context.requests.lengths import is_built
from inspectors.diagnosis.context.requests.sampling import exchanges
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.requests import answer, chat, line, serve
from inspectors.diagnosis.rule import ERROR, LIKELY, POSSIBLE, WARNING, Alarm, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.topics.requests import RequestSign

_BANGS = answer("!" * 40, "length")
_SOUP = answer("theщи的ing한국olaعلىtedของ漢abcдяxy" * 2, "length")


@rule(
    Scope.ENGINE,
    fires=[
        model_config() + serve("--dtype float16") + _BANGS,
        serve("--kv-cache-dtype fp8") + _SOUP,
        serve() + chat(temperature=1.9) + _SOUP,
        serve("--dtype half") + answer("", "length"),
        serve() + "RuntimeError: probability tensor contains either `inf`, `nan` or element < 0",
        line(text_output="<unk>" * 20),
    ],
    silent=[
        serve() + answer("", "length"),
        serve("--dtype half") + answer("", "length", tool_calls=[{"id": "1"}]),
        serve() + answer("Well done!!! You passed the exam."),
        serve() + answer("Hello, щивет, 你好, 안녕, مرحبا."),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/17154", "https://github.com/vllm-project/vllm/issues/22881"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    facts, logged = subject.facts, subject.symptoms(RequestSign.PROBABILITIES_NAN)
    telling = (each for each in exchanges(subject) if not each.is_blank or facts.text(Key.DTYPE) == "float16")
    seen = next((each for each in telling if each.is_nan or each.is_gibberish), None)
    if not (seen or logged) or (seen and seen.is_nan and not logged and is_in_unsafe_float16(facts)):
        return
    is_nan = not seen or seen.is_nan
    what = "The model's logits are NaN, so its output is garbage" if is_nan else "The output is gibberish"
    dtype, cache, weights = facts.get(Key.DTYPE), facts.stated(Key.KV_DTYPE), facts.stated(Key.QUANTIZATION)
    heat = seen.field("temperature") if seen else None
    evidence = [*logged, seen.reply.evidence if seen else None]
    severity, setting = ERROR if logged or (seen and seen.reply.api) else WARNING, subject.spell(Key.DTYPE)
    again = ", and convert and build the engine again" if is_built(subject) else ""
    if heat and not is_nan and (heat.number or 0) >= 1.5:
        explanation = "At such a temperature unlikely tokens are drawn, and each one leads the model further astray."
        title = f"{what}, likely from a temperature of {heat.text}"
        yield Alarm(WARNING, LIKELY, title, explanation, "Lower temperature to 1 or less.", [*evidence, heat])
    elif is_nan and dtype and dtype.value == "float16":
        yield Alarm(
            severity,
            LIKELY,
            f"{what}, likely from an overflow in float16",
            "float16 ends at 65,504, and the activations of models that were trained in bfloat16 can be larger.",
            f"Set {setting} to bfloat16{again}. On a GPU older than Ampere use float32, which doubles the memory.",
            [*evidence, dtype, facts.get(Key.DTYPE, Standing.DECLARED)],
        )
    elif cache and cache.value in ("fp8", "int8", "nvfp4"):
        explanation = "A quantised cache needs scales that fit the model, and some models and kernels fail without."
        fix = f"Run without {subject.spell(Key.KV_DTYPE)} {cache}{again}. The pool then holds fewer tokens."
        title = f"{what}, possibly from the {cache} KV cache"
        yield Alarm(severity, POSSIBLE, title, explanation, fix, [*evidence, cache])
    elif weights:
        explanation = "Bad scales, or a kernel that reads this format wrongly, corrupt every layer's result."
        fix = "Try the unquantised model to confirm it. Then quantise again, or upgrade the runtime."
        title = f"{what}, possibly from the {weights} quantisation"
        yield Alarm(severity, POSSIBLE, title, explanation, fix, [*evidence, weights])
    else:
        explanation = "The inputs do not show why. Overflow in float16, or damaged weights, is the usual cause."
        fix = "Run in bfloat16, and check that the same weights and tokenizer answer properly in Transformers."
        yield Alarm(severity, POSSIBLE, what, explanation, fix, evidence)
