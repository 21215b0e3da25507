"""A request's prompt embeddings do not fit the engine's table.

TensorRT-LLM engines receive images and soft prompts as a table of embeddings. Its size is fixed by the build and
shared evenly over the largest batch, so each request has `max_multimodal_len / max_batch_size` rows.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.examples.features import built, failed, request
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.features import FeatureSign


@rule(
    Scope.DEPLOYMENT,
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
        Example(built(max_prompt_embedding_table_size=9216) + request(prompt_vocab_size=576), expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-LLM/issues/1444"],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, FeatureSign.PROMPT_TABLE)
