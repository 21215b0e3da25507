"""What a model's output shows. Several rules ask, so that one output gets one diagnosis."""

import re
from typing import NamedTuple

from inspectors.calculators.loops import Loop, find_loop
from inspectors.diagnosis.context.requests.asking import is_named_for_chat, model_names, requests
from inspectors.diagnosis.rule import Subject
from inspectors.facts.keys import Key
from inspectors.facts.settings import Setting
from inspectors.facts.topics.requests import Api, Reply, Request
from inspectors.facts.versions import Span

IGNORES_GENERATION_CONFIG = {"tensorrt-llm": Span()}
SHIPPED_SAMPLING = {
    "repetition_penalty": Key.SHIPPED_PENALTY,
    "temperature": Key.SHIPPED_TEMPERATURE,
    "top_p": Key.SHIPPED_TOP_P,
    "top_k": Key.SHIPPED_TOP_K,
}
"""The sampling values of a model's generation_config.json, by their names in a request."""

MAX_TEXT_LENGTH = 50_000
MAX_REPLIES = 50

TURN_ENDS = {
    "<|eot_id|>": 128009,
    "<|im_end|>": None,
    "<end_of_turn>": None,
    "<|eot|>": None,
    "<|EOT|>": None,
    "<|end_of_turn|>": None,
    "<|END_OF_TURN_TOKEN|>": None,
    "<|end|>": None,
}
"""With the token's id, where every model that has the token agrees on it."""
TEXT_ENDS = ("</s>", "<|endoftext|>", "<|end_of_text|>", "<eos>", "<\uff5cend▁of▁sentence\uff5c>")
BEGINNINGS = ("<s>", "<|begin_of_text|>", "<bos>", "<\uff5cbegin▁of▁sentence\uff5c>")

ENDS = "|".join(map(re.escape, (*TURN_ENDS, *TEXT_ENDS)))
_SPECIAL = r"<[|\uff5c][\w▁]{1,40}[|\uff5c]>|</?s>|<(?:bos|eos|pad|unk|(?:start|end)_of_turn)>"
_ANSWER_BEGINS = r"assistant<\|end_header_id\|>|<\|im_start\|>assistant|<start_of_turn>model|\[/INST\]|<\|assistant\|>"
_HIDDEN_TURN = r"[.!?。]assistant\n|\n(?:user|Human:|User:)\s[^\0]{1,600}?\n(?:assistant|Assistant:)\s"
_NAN = r"(?:! ?){12,}|(?:(?:<pad>|<unk>|\ufffd|⁇) ?){8,}"
_SCRIPTS = ("A-Za-z", "\u0400-\u04ff", "\u0590-\u06ff", "\u0e00-\u0e7f", "\u3040-\u9fff", "\uac00-\ud7af")
_BASE_NAME = r"[-_](?:base|pt)\b|(?:llama-[23][.\d]*|qwen[12][.\d]*|gemma(?:-2)?)-[\d.]+b(?:-hf)?(?: |$)|mistral-7b-v0"


class Exchange(NamedTuple):
    reply: Reply
    request: Request | None
    text: str
    """What was generated, without any echo of the prompt."""
    echoed: bool

    def field(self, names: str) -> Setting | None:
        return self.request.field(names) if self.request else None

    @property
    def is_nan(self) -> bool:
        """Token 0 wins when the logits are NaN. It is `!` in many vocabularies, and a special token in others."""
        text = self.text or self.reply.thinking[:MAX_TEXT_LENGTH]
        run = max(map(len, re.findall(_NAN, text)), default=0)
        return run > len(text) / 2 or run >= 100 or self.is_blank

    @property
    def is_blank(self) -> bool:
        """Tokens up to the limit, and nothing to show for them."""
        reply = self.reply
        is_empty = not (self.text or reply.thinking or reply.calls_tools)
        return is_empty and (reply.tokens or 0) > 8 and reply.finish == "length"

    @property
    def is_gibberish(self) -> bool:
        """Words that change script in the middle, among many scripts."""
        text = self.text[:4000]
        joins = [len(re.findall(rf"[{script}](?=[^\W\d_{script}])", text)) for script in _SCRIPTS]
        return sum(map(bool, joins)) >= 4 and sum(joins) >= 8

    @property
    def overrun(self) -> str | None:
        """The end token that generation went past: empty when it was left out of the text, and None if it did not."""
        # gpt-oss ends each of several messages, and an answer that stopped by itself may be about HTML.
        if "<|channel|>" in self.text or (self.reply.finish == "stop" and "</s>" in self.text):
            return None
        if (end := re.search(ENDS, self.text)) and len(re.sub(_SPECIAL, "", self.text[end.end() :]).strip()) > 8:
            return end[0]
        return "" if self.reply.finish != "stop" and re.search(_HIDDEN_TURN, self.text) else None

    @property
    def loop(self) -> Loop | None:
        return find_loop(re.sub(_SPECIAL, "", self.text or self.reply.thinking[-MAX_TEXT_LENGTH:]))

    @property
    def rambles(self) -> bool:
        return self.overrun is not None or self.loop is not None


def exchanges(subject: Subject) -> list[Exchange]:
    sent = requests(subject)
    return [_exchange(reply, sent) for reply in subject.records(Reply)[:MAX_REPLIES]]


def _exchange(reply: Reply, sent: list[Request]) -> Exchange:
    here, text = reply.evidence, reply.text
    if len(text) > MAX_TEXT_LENGTH:  # an echo is at the beginning, and a loop at the end
        text = text[: MAX_TEXT_LENGTH // 2] + text[-MAX_TEXT_LENGTH // 2 :]
    above = [r for r in sent if r.evidence.source == here.source and (r.evidence.line or 0) <= (here.line or 0)]
    request = max(above, key=lambda each: each.evidence.line or 0, default=sent[0] if len(sent) == 1 else None)
    prompt = "".join(re.sub(_SPECIAL, "", request.prompt).split()) if request and request.api is not Api.CHAT else ""
    if len(prompt) >= 8 and (end := _end_of_echo(text, prompt)):
        return Exchange(reply, request, text[end:], True)
    has_template = re.match(r"\W*(?:s>\s*)?(?:begin_of_text|im_start|start_header_id|bos>|start_of_turn|\[INST)", text)
    begins = re.search(_ANSWER_BEGINS, text) if has_template and reply.api is not Api.CHAT else None
    return Exchange(reply, request, text[begins.end() :] if begins else text, bool(begins))


def _end_of_echo(text: str, prompt: str) -> int | None:
    """Decoding moves spaces and drops special tokens, so neither counts."""
    matched = 0
    for piece in re.finditer(rf"{_SPECIAL}|(\S)", text):
        if piece[1]:
            if piece[1] != prompt[matched]:
                return None
            if (matched := matched + 1) == len(prompt):
                return piece.end()
    return None


def is_base_model(subject: Subject) -> bool:
    return bool(re.search(_BASE_NAME, model_names(subject))) and not is_named_for_chat(subject)


def is_raw_for_chat(subject: Subject, request: Request | None) -> bool:
    """Whether a chat model is sent a prompt without its template."""
    if not request or request.api is Api.CHAT or not _is_bare(request):
        return False
    if request.api is Api.FILE:
        applied = request.field("apply_chat_template")
        return applied is not None and applied.flag is False
    return is_named_for_chat(subject)


def _is_bare(request: Request) -> bool:
    return bool(request.prompt) and not re.search(
        rf"{_SPECIAL}|\[INST\]|###|(?i:assistant|user):|\$|\[gMASK", request.prompt
    )
