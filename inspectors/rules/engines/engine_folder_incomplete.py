"""Edge-LLM does not find a file that belongs beside the engine or the ONNX model.

An engine needs its config, tokenizer, chat template and embedding table in the same folder.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign

_ERROR = "[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _ERROR + "Chat template file not found: /e/processed_chat_template.json",
            expect="The folder lacks the tokenizer or the chat template that the export",
        ),
        Example(_ERROR + "Failed to open config file: /onnx/config.json", expect="/onnx/config.json cannot be opened"),
        Example("[ERROR] Failed to open config file: /etc/other.json", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, EngineSign.FOLDER_INCOMPLETE)
