"""Special tokens such as `</s>` or `<|im_end|>` are left in the answer.

`skip_special_tokens` removes them when the text is decoded. In Triton it is a parameter of the postprocessing model,
and up to TensorRT-LLM 0.10 an unfilled placeholder there counts as false.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.requests.sampling import ENDS, exchanges
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.requests import answer, chat, line, serve
from inspectors.diagnosis.rule import LIKELY, Example, Problem, Scope, Subject, rule, warning
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import Api

_LEAK = line(text_output="The Pacific.</s></s>")


@rule(
    Scope.ENGINE,
    examples=[
        Example('Output: "The Pacific.' + "</s>" * 9, expect="Cut each output at its sequence_lengths entry"),
        Example(
            pbtxt("python", skip_special_tokens="false") + _LEAK,
            expect="Set skip_special_tokens to true in its config.pbtxt, and reload it",
        ),
        Example(
            serve() + answer("The Pacific.<|im_end|>"), expect="The special token <|im_end|> is left in the answer"
        ),
        Example(line(text_output="The Pacific."), expect=None),
        Example(chat(skip_special_tokens=False) + answer("The Pacific.<|im_end|>"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    written = subject.settings.get("skip_special_tokens", Origin.PARAMETER)
    if written and written.flag:
        return
    for exchange in exchanges(subject):
        token, asked = re.search(rf"({ENDS})\W{{0,3}}\Z", exchange.text[-200:]), exchange.field("skip_special_tokens")
        if not token or exchange.overrun is not None or (asked and asked.flag is False):
            continue
        if exchange.reply.api is Api.GENERATE:
            explanation = "The postprocessing model decodes with skip_special_tokens off."
            fix = "Set skip_special_tokens to true in its config.pbtxt, and reload it."
        elif exchange.reply.api is None:
            if exchange.text.count(token[1]) < 4:
                continue
            explanation = (
                "Generation did stop. The output tensor is padded with the end token, and all of it was decoded."
            )
            fix = "Cut each output at its sequence_lengths entry, or decode with skip_special_tokens=True."
        else:
            explanation = "Only tokens that the tokenizer marks as special are skipped, and this one was not."
            fix = f'Mark {token[1]} as "special": true in the tokenizer\'s files, or send it as a stop string.'
        yield warning(
            certainty=LIKELY,
            title=f"The special token {token[1]} is left in the answer",
            explanation=explanation,
            fix=fix,
            evidence=[exchange.reply.evidence, written],
            patch=edits.change(written, True),
        )
        return
