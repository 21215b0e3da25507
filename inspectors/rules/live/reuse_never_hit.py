"""Prefix caching (KV cache reuse) is on, and no request has ever hit it.

Reuse matches whole blocks from the first token on. A date, a user name or a request id at the start of the prompt makes
every prompt differ. It is reported once 50 requests have finished, while more are arriving.
"""

from collections.abc import Iterator

from inspectors.calculators.tracks import increase
from inspectors.diagnosis.context.watch import watched_models
from inspectors.diagnosis.examples.live import serving
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, info, rule
from inspectors.facts.keys import Key

MIN_REQUESTS = 50


@rule(
    Scope.SERVER,
    examples=[
        Example(
            serving(reuse_hits=0, reuse_queries=lambda t: 90_000 + 500 * t),
            expect="is on for llm, and none of 1,120 requests has hit it",
        ),
        Example(serving(reuse_hits=16, reuse_queries=lambda t: 90_000 + 500 * t), expect=None),
        Example(serving(reuse_hits=0, reuse_queries=0), expect=None),
        Example(serving(reuse_hits=0, reuse_queries=lambda t: 500 * t, success_count=lambda t: t // 10), expect=None),
        Example(serving(reuse_queries=lambda t: 90_000 + 500 * t), expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    for each in watched_models(subject):
        model, setting = each.model, each.subject.facts.stated(Key.KV_REUSE)
        # SGLang counts every prompt as a query, with reuse on or off.
        is_off = each.subject.facts.flag(Key.NO_REUSE) or (setting and not setting.value)
        is_on = not is_off and (setting or model.reuse_queries)
        busy = increase(each.points.recent, "success_count") and (model.success_count or 0) >= MIN_REQUESTS
        if not (is_on and busy and model.reuse_hits == 0):
            continue
        block = f"first {model.kv_block_size:,} tokens" if (model.kv_block_size or 0) > 1 else "beginning"
        yield info(
            title=f"Prefix caching (KV cache reuse) is on for {model.name}, and none of {model.success_count:,} "
            "requests has hit it",
            explanation=f"No two prompts that the cache held at once shared their {block}.",
            fix="If prompts share a system prompt or documents, put those first, and what changes after them. If they "
            "share nothing, nothing is wrong.",
            evidence=[each.quote(f"0 prefix-cache hits after {model.success_count:,} requests"), setting],
            about=model.name,
        )
