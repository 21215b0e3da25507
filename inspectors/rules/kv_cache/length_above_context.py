"""The max sequence length is set above the model's context.

vLLM and SGLang derive the context from the model's config and its RoPE scaling, and refuse a longer one. An
environment variable silences the refusal, but positions that the model never saw then give nonsense. Without the
config, it is judged only for a Hub repository whose context is built in, and only if nothing could lift the limit.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import (
    CERTAIN,
    ERROR,
    LIKELY,
    WARNING,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    rule,
)
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Origin
from inspectors.facts.topics.containers import Container
from inspectors.facts.topics.launch import ServerCommand
from inspectors.facts.versions import Span
from inspectors.readers.models.known_models import has_confirmed_context
from inspectors.runtimes.releases import releases_of

LENGTH_ABOVE_CONTEXT = Message(
    Wording(
        ") is greater than the derived context_length",
        pattern=r"Error.*User-specified context_length \((?P<asked>\d{1,12})\) is greater than the derived "
        r"context_length \((?P<derived>\d{1,12})",
        runtime="sglang",
    ),
    Wording(
        ") is greater than the derived max_model_len",
        pattern=r"(?:[Ee]rror|ERROR).*User-specified max_model_len \((?P<asked>\d{1,12})\)(?: is greater than the "
        r"derived max_model_len \(\w+=(?P<derived>\d{1,12}))?",
        runtime="vllm",
    ),
)
REFUSES_LENGTH_ABOVE_CONTEXT = {"sglang": Span(), "vllm": Span()}

_SERVE = "vllm serve ./model --max-model-len 65536"
_FROM_HUB = "vllm serve Qwen/Qwen3-32B --max-model-len 131072"
_MAY_LIFT = re.compile(
    r"(?i)(?:^|_)rope|override|revision|config_(?:path|format|file)|allow_long|longer_context|modelscope"
)
_YARN = {"rope_type": "yarn", "factor": 4.0, "original_max_position_embeddings": 32768}


@rule(
    Scope.ENGINE,
    examples=[
        Example(model_config() + _SERVE, expect="--max-model-len is 65,536, and the model's context is 32,768"),
        Example(
            model_config() + "VLLM_ALLOW_LONG_MAX_MODEL_LEN=1 " + _SERVE,
            expect="--max-model-len is 65,536, and the model's context is 32,768",
        ),
        Example(_FROM_HUB, expect="--max-model-len is 131,072, and the model's context is 40,960"),
        Example(
            {"config.json": model_config(), "serve.yaml": "model: ./model\nmax-model-len: 65536\n"},
            expect="max-model-len is 65,536, and the model's context is 32,768",
        ),
        Example(
            "ValueError: User-specified max_model_len (65536) is greater than the derived max_model_len "
            "(max_position_embeddings=32768.0 or model_max_length=None in model's config.json).",
            expect="--max-model-len is 65,536, and the model's context is 32,768",
        ),
        Example(
            "ValueError: User-specified context_length (65536) is greater than the derived context_length (40960).",
            expect="--context-length is 65,536, and the model's context is 40,960",
        ),
        Example(model_config() + "vllm serve ./model --max-model-len 32K", expect=None),
        Example(model_config(rope_scaling=_YARN) + "pip install vllm==0.19.0\n" + _SERVE, expect=None),
        Example(model_config() + _SERVE + """ --hf-overrides '{"max_position_embeddings": 131072}'""", expect=None),
        Example(model_config() + _SERVE + " --hf-overrides.max_position_embeddings 131072", expect=None),
        Example("vllm serve Qwen/Qwen2.5-7B-Instruct-1M --max-model-len 200000", expect=None),
        Example(_FROM_HUB + " --revision my-yarn", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts, seen, job = subject.facts, subject.symptoms(LENGTH_ABOVE_CONTEXT), subject.job()
    length, context = facts.get(Key.MAX_SEQ_LEN, Standing.CHOSEN, Standing.CONFIGURED), job.sizing.context(facts)
    # A name does not say which release of a model it is, and scaled RoPE is read differently by version.
    is_known = facts.stated(Key.CONTEXT) or (length and length.standing is Standing.CHOSEN) or _as_published(subject)
    is_sure = is_known and (facts.version or Key.ROPE_FACTOR not in facts)
    above = bool(is_sure and length and context and isinstance(length.value, int) and length.value > context)
    if not (seen or (above and subject.has(REFUSES_LENGTH_ABOVE_CONTEXT))):
        return
    setting, allowed = subject.spell(Key.MAX_SEQ_LEN), facts.flag(Key.ANY_LENGTH) and not seen
    asked = length.value if length and above else None
    if seen and "derived" in seen[0].details:
        asked, context = int(seen[0].details["asked"]), int(seen[0].details["derived"])
    yield Problem(
        severity=WARNING if allowed else ERROR,
        certainty=CERTAIN if seen else LIKELY,
        title=f"{setting} is {asked:,}, and the model's context is {context:,}"
        if asked
        else f"{setting} is above the model's context",
        explanation="Longer sequences reach positions that the model has no encoding for, and give nonsense or a crash."
        if allowed
        else f"The model has no encoding for later positions, so {subject.runtime} refuses to start.",
        fix=f"Set {setting} to {f'{context:,}' if asked else 'the derived length'} or less. For more, the model's "
        "config needs RoPE scaling (YaRN) and a larger max_position_embeddings.",
        evidence=[*seen, length, facts.get(Key.CONTEXT)],
        patch=edits.change(length, context) if asked else None,
    )


def _as_published(subject: Subject) -> bool:
    """The command loads a repository of the built-in table, and nothing, seen or unseen, changes its config."""
    facts, commands = subject.facts, subject.records(ServerCommand)
    repository = facts.text(Key.MODEL_PATH)
    if len(commands) != 1 or not has_confirmed_context(facts.text(Key.MODEL_NAME), repository):
        return False
    has_loaded = subject.started or Key.POOL_TOKENS in facts or facts.get(Key.MAX_SEQ_LEN, Standing.OBSERVED)
    is_lifted = Key.ANY_LENGTH in facts or any(_MAY_LIFT.search(each.name) for each in subject.settings)
    is_unread = subject.settings.get("config", Origin.LAUNCH) and Key.OPTIONS_FILE not in facts
    words = [word for word, _ in commands[0].words]
    # A variable that is no flag's value may stand for more flags.
    is_open = any(re.match(r"\$|`|\{\{|\.\.\.", word) and not flag.startswith("-") for flag, word in pairwise(words))
    is_open = is_open or any(each.unresolved and _is_switch(subject, each.spelling) for each in commands[0].flags)
    is_hidden = any(
        each.open_ended
        or each.unread_variables
        or not each.stock
        or any(mount.inside.rstrip("/").endswith((str(repository), "config.json")) for mount in each.mounts)
        for each in subject.records(Container)
    )
    return not (has_loaded or is_lifted or is_unread or is_open or is_hidden)


def _is_switch(subject: Subject, flag: str) -> bool:
    return flag in releases_of(subject.deployment.runtime).switches
