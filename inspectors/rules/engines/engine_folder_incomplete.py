"""Edge-LLM does not find a file that belongs beside the engine or the ONNX model.

An engine needs its config, tokenizer, chat template and embedding table in the same folder.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.engines import EngineSign

_ERROR = "[15:34:05.597] [ERROR] [llm_inference.cpp:66:main] "


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _ERROR + "Chat template file not found: /e/processed_chat_template.json",
        _ERROR + "Failed to open config file: /onnx/config.json",
    ],
    silent=["[ERROR] Failed to open config file: /etc/other.json"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, EngineSign.FOLDER_INCOMPLETE)
