"""The attention window is shorter than the max sequence length, and the model is not known to be trained that way.

Tokens older than the window are no longer attended to. Nothing fails: long conversations just lose their beginning.
The value 2560 is often copied from an example.

This is a warning when the model's own config shows no sliding window, and information when that config is not at hand.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.examples.common import engine, pbtxt
from inspectors.diagnosis.rule import INFO, LIKELY, POSSIBLE, WARNING, Example, Problem, Scope, Subject, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key


@rule(
    Scope.ENGINE,
    examples=[
        Example(
            engine() + pbtxt(max_attention_window_size=2560),
            expect="Attention sees only the last 2,560 tokens of sequences that may reach",
        ),
        Example(
            engine() + pbtxt(max_attention_window_size=2560) + '{"num_hidden_layers": 28}',
            expect="Attention sees only the last 2,560 tokens of sequences that may reach",
        ),
        Example(engine() + pbtxt(max_attention_window_size=4096), expect=None),
        Example(
            engine() + pbtxt(max_attention_window_size=1024) + '{"num_hidden_layers": 28, "sliding_window": 1024}',
            expect=None,
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    facts = subject.facts
    window, longest = max(facts.counts(Key.WINDOWS), default=0), facts.count(Key.MAX_SEQ_LEN)
    if not (window and longest and facts.stated(Key.MAX_SEQ_LEN)) or window >= longest or Key.SLIDING_WINDOW in facts:
        return
    declared = facts.get(Key.LAYERS, Standing.DECLARED)
    yield Problem(
        severity=WARNING if declared else INFO,
        certainty=LIKELY if declared else POSSIBLE,
        title=f"Attention sees only the last {window:,} tokens of sequences that may reach {longest:,}",
        explanation="Older tokens are dropped without an error. "
        + (
            "The model's config has no sliding window."
            if declared
            else "That is right only for a sliding-window model."
        ),
        fix=f"Remove {subject.spell(Key.WINDOWS)}, unless the model was trained with that window.",
        evidence=[facts.get(Key.WINDOWS), facts.get(Key.MAX_SEQ_LEN)],
        patch=edits.remove(facts.get(Key.WINDOWS, Standing.CONFIGURED))
        if declared and Key.LLM_BACKEND in facts
        else None,
    )
