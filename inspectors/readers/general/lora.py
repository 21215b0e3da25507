"""Any runtime: PEFT's adapter_config.json."""

from pathlib import PurePosixPath

from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Quoted
from inspectors.facts.topics.lora import Adapter
from inspectors.formats.json_text import JsonDocument
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.topic import Topic


def read_adapter(document: JsonDocument) -> Reading | None:
    root = document.root
    if "peft_type" not in root and not {"r", "lora_alpha"} <= root.keys():
        return None

    def entry(name: str) -> Quoted | None:
        if (value := root.get(name)) in (None, False, "", "none", [], {}):
            return None
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        words = value if isinstance(value, list) else [value]
        return Quoted(", ".join(shorten(str(word), 200) for word in words), document.quote(name))

    adapter = Adapter(
        str(PurePosixPath(document.text.name).parent),
        entry("peft_type") or Quoted("LORA", document.quote("r")),
        *map(entry, ("r", "base_model_name_or_path", "target_modules", "modules_to_save", "use_dora", "bias")),
    )
    return Reading(document.text.name, Kind.ADAPTER, records=[adapter])


TOPIC = Topic(read_json=read_adapter)
