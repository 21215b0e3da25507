"""tokenizer_config.json, special_tokens_map.json, chat_template.json and chat_template.jinja."""

from collections.abc import Iterator

from inspectors.facts.fact import Evidence
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.topics.requests import MARKERS, Tokenizer
from inspectors.formats.json_text import JsonDocument
from inspectors.formats.text import Text
from inspectors.runtimes.reading import Kind, Reading

_OWN_KEYS = {"tokenizer_class", "added_tokens_decoder", "eos_token"}
_OTHERS_KEYS = {"architectures", "model_type", "hidden_size", "eos_token_id", "messages", "prompt", "model"}
_SINCE_TEMPLATE_FILES = {"extra_special_tokens", "backend", "processor_class"}


def read_tokenizer(document: JsonDocument) -> Reading | None:
    root = document.root
    if not (_OWN_KEYS & root.keys() or list(root) == ["chat_template"]) or _OTHERS_KEYS & root.keys():
        return None

    if not isinstance(added := root.get("added_tokens_decoder"), dict):
        added = {}
    ids = {
        entry["content"]: int(number)
        for number, entry in added.items()
        if number.isdecimal() and len(number) < 10 and isinstance(entry, dict) and isinstance(entry.get("content"), str)
    }
    template = document.get("chat_template", 0, "template") or root.get("chat_template")
    lacks_template = document.whole and "tokenizer_class" in root and not template
    template_text = template if isinstance(template, str) else None
    end, adds_begin = document.get("eos_token", "content") or root.get("eos_token"), root.get("add_bos_token")
    end = end if isinstance(end, str) else None
    tokenizer = Tokenizer(
        evidence=document.quote("tokenizer_class" if "tokenizer_class" in root else next(iter(root))),
        end=Setting(Origin.MODEL, "eos_token", "eos_token", end, document.quote("eos_token")) if end else None,
        adds_begin=adds_begin if isinstance(adds_begin, bool) else None,
        ids=ids,
        template="" if lacks_template else template_text,
        template_evidence=document.quote("chat_template") if template else None,
        may_have_template_file=bool(_SINCE_TEMPLATE_FILES & root.keys()),
        special={
            token: document.quote("added_tokens_decoder", str(ids[token]), "content")
            for token in ids.keys() & MARKERS
            if document.get("added_tokens_decoder", str(ids[token]), "special") is True
        },
    )
    return Reading(document.text.name, Kind.TOKENIZER, records=[tokenizer])


def read_template(text: Text) -> Iterator[Reading]:
    first = next(((number, line) for number, line in enumerate(text.lines, 1) if "messages" in line), None)
    if first:
        evidence = Evidence(text.name, first[0], first[1].strip())
        tokenizer = Tokenizer(evidence, None, None, {}, text.content, evidence, True, is_template_file=True)
        yield Reading(text.name, Kind.TOKENIZER, records=[tokenizer])
