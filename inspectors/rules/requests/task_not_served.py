"""A request uses an API that the model was not loaded for.

A server loads a model either to generate text or to pool it into embeddings and scores, and has only the routes of that
task. A chat client and an embedding client therefore need a server each.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.requests.asking import weight
from inspectors.diagnosis.examples.requests import serve
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, rule
from inspectors.facts.settings import Origin
from inspectors.facts.topics.requests import RequestSign

TASK_NOT_SERVED = Message(
    Wording("does not appear to be an embedding model", pattern="(?P<api>embedding)", runtime="sglang"),
    Wording("The model does not support ", then=r"(?P<api>[A-Z][\w ()]{1,40}) API", runtime="vllm"),
    sign=RequestSign.TASK_NOT_SERVED,
)


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            '{"object":"error","message":"The model does not support Embeddings API","code":400}',
            expect="The client calls the Embeddings API",
        ),
        Example(
            '{"object":"error","message":"The model does not support Chat Completions API","code":400}',
            expect="The client calls the Chat Completions API",
        ),
        Example(
            "ValueError: This model does not appear to be an embedding model by default. Please add `--is-embedding`",
            expect="The client calls the embedding API, which this model is not served for",
        ),
        Example(serve("--runner pooling"), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not (seen := subject.symptoms(RequestSign.TASK_NOT_SERVED)):
        return
    api = seen[0].details["api"]
    task = subject.settings.get("task runner convert", Origin.LAUNCH)
    if re.search("Completions|Responses|Messages", api):
        explanation = "The model was loaded for pooling, as an embedding model or a reranker, and generates no text."
        fix = "Use /v1/embeddings or /score with this model, and serve a generative model for chat."
        fix += f" If it is one, remove {task.spelling} {task.text}." if task else ""
    elif "Trans" in api:
        explanation, fix = "Only speech models have this route.", "Serve one, such as Whisper."
    else:
        explanation = "The model was loaded for another task, and a server has only the routes of its own."
        how = "--is-embedding" if api == "embedding" else "--runner pooling (--task embed or score in older releases)"
        fix = f"Serve an embedding model or a reranker with {how}, on a port of its own."
    title = f"The client calls the {api} API, which this model is not served for"
    yield Problem(severity=weight(subject, seen), title=title, explanation=explanation, fix=fix, evidence=[*seen, task])
