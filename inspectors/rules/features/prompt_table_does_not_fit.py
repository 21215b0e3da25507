"""A request's prompt embeddings do not fit the engine's table.

TensorRT-LLM engines receive images and soft prompts as a table of embeddings. Its size is fixed by the build and
divided evenly by the max batch size, so each request has `max_multimodal_len / max_batch_size` rows.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import logged_or_predicted
from inspectors.diagnosis.context.setup import Setup, above, whole
from inspectors.diagnosis.examples.features import built, failed, request
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Quoted, Stage, Subject, error, rule
from inspectors.facts.keys import Key

TOO_LARGE = Message(
    "Prompt vocab size{asked} is larger than max prompt vocab size of {rows}",
    "Prompt vocab size {asked} is larger than max prompt vocab size of {rows}",
    runtime="tensorrt-llm",
)
OTHER_DTYPE = Message("Request embedding table data type doesn't match model weight data type", runtime="tensorrt-llm")


def _rows_for_each_request(setup: Setup) -> Quoted | None:
    table = setup.built("max_prompt_embedding_table_size max_multimodal_len")
    size, batch = whole(table), whole(setup.facts.stated(Key.MAX_BATCH_SIZE))
    return Quoted(str(size // batch), table.evidence) if table and size and batch else None


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[TOO_LARGE, OTHER_DTYPE],
    fails_at=Stage.REQUEST,
    examples=[
        Example(
            built(max_prompt_embedding_table_size=2048) + request(prompt_vocab_size=576),
            expect="The request has 576 prompt embeddings",
        ),
        Example(
            failed(
                "Prompt vocab size576 is larger than max prompt vocab size of 128. Max prompt vocab size is computed"
            ),
            expect="The request has 576 prompt embeddings",
        ),
        Example(
            failed("Request embedding table data type doesn't match model weight data type."),
            expect="has another data type",
        ),
        Example(built(max_prompt_embedding_table_size=9216) + request(prompt_vocab_size=576), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/1444"],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    limit = _rows_for_each_request(setup)
    embeddings = above(setup.asked("prompt_vocab_size"), limit)
    if logged_or_predicted(subject, TOO_LARGE, predicted=embeddings):
        asked, rows = subject.field("asked") or whole(embeddings), subject.field("rows") or whole(limit)
        yield error(
            title=f"The request has {asked} prompt embeddings, and the engine takes {rows} for each request",
            explanation="The engine's max_prompt_embedding_table_size is divided evenly by its max_batch_size. An "
            "image's tokens count against one request's share.",
            fix=f"Rebuild with --max_multimodal_len (--max_prompt_embedding_table_size) at {asked} times "
            "max_batch_size or more, or with a smaller --max_batch_size. Fewer or smaller images need no rebuild.",
            evidence=[embeddings, limit, subject.facts.stated(Key.MAX_BATCH_SIZE)],
            certainty=LIKELY,
        )
    elif subject.confirmed:
        yield error(
            title="The request's prompt embedding table has another data type than the engine",
            explanation="The table is copied into the engine's buffer without conversion, so the request fails.",
            fix="Send prompt_embedding_table in the engine's dtype. For a bfloat16 engine, change that input from "
            "TYPE_FP16 to TYPE_BF16 in each config.pbtxt.",
            evidence=[],
        )
