"""`fill_template.py` stops, and leaves the config unfilled.

It cuts its argument at every comma and colon, so a list of GPUs or a URL breaks it, as does a space after a comma.
From 0.19 it also refuses a name that the template does not have. A script that goes on then starts Triton on the
bare template.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.backend import Backend
from inspectors.diagnosis.context.failures import logged_or_predicted
from inspectors.diagnosis.context.tracebacks import other_lines_with
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Subject, Wording, error, rule
from inspectors.facts.safe_text import shorten

EXTRA_ARGUMENT = Message("fill_template.py: error: unrecognized arguments: {:word}:", runtime="tensorrt-llm")
CANNOT_SPLIT = Message(
    Wording('key, value = sub.split(":")', generic=True), Wording('key, value = split(sub, ":")', generic=True)
)
NO_PLACEHOLDER = Message("AssertionError: key '{key:word}' does not exist in the file", runtime="tensorrt-llm")

_FILL = "python3 tools/fill_template.py -i repo/tensorrt_llm/config.pbtxt "


@rule(
    runtimes=["tensorrt-llm"],
    confirmed_by=[EXTRA_ARGUMENT, CANNOT_SPLIT, NO_PLACEHOLDER],
    examples=[
        Example(
            _FILL + "gpu_device_ids:0,1,decoupled_mode:true",
            expect="fill_template.py cannot split gpu_device_ids:0,1",
        ),
        Example(
            _FILL + "max_beam_width:1, decoupled_mode:true",
            expect="The list given to fill_template.py has a space after a comma",
        ),
        Example(
            _FILL + "engine_dir:s3://bucket/engine",
            expect="fill_template.py cannot split engine_dir:s3://bucket/engine",
        ),
        Example(
            "AssertionError: key 'max_num_sequences' does not exist in the file config.pbtxt.",
            expect="The template has no placeholder max_num_sequences",
        ),
        Example(
            _FILL + '"$VALUES"\n'
            '  File "tools/fill_template.py", line 12, in main\n    key, value = sub.split(":")\nValueError: too many '
            "values to unpack (expected 2)",
            expect="stopped at an item that is not one name and one value",
        ),
        Example(_FILL + "gpu_device_ids:0,decoupled_mode:true", expect=None),
        Example(_FILL + "'gpu_device_ids:0\\,1'", expect=None),
        Example(_FILL + "engine_dir:${ENGINE:-/engine}", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    fills = Backend.of(subject).fills
    broken = next((each for each in fills if each.unsplittable), None)
    spaced = next((each.evidence for each in fills if each.follows_a_space), None)
    if key := subject.field("key"):
        yield error(
            title=f"The template has no placeholder {key}, so fill_template.py stopped and filled nothing",
            explanation="The command is for another release's template, or the file was filled in place before.",
            fix=f"Copy the template afresh from the backend's own release, and drop {key} from the command if it has "
            "none.",
            evidence=[],
        )
        return
    unpacking = other_lines_with(subject, "values to unpack")
    if broken and not subject.symptoms(EXTRA_ARGUMENT):
        item = shorten(broken.unsplittable or "", 120)
        yield error(
            title=f"fill_template.py cannot split {item} into a name and a value",
            explanation="The script splits its argument at every comma and every colon. It then stops with a "
            "ValueError, and leaves the whole file unfilled.",
            fix="Write that value into config.pbtxt directly. Later versions of the script also take a backslash "
            "before a comma or colon, inside single quotes.",
            evidence=[broken.evidence],
            certainty=LIKELY,
            folds=unpacking,
        )
    elif subject.symptoms(CANNOT_SPLIT):
        yield error(
            title="fill_template.py stopped at an item that is not one name and one value",
            explanation="The script splits its argument at every comma and every colon, so a stray comma, a list or a "
            "URL breaks it. The whole file stays unfilled.",
            fix="Remove any comma at the end and any space after a comma. Write lists and URLs into config.pbtxt "
            "directly.",
            evidence=[],
            folds=unpacking,
        )
    if logged_or_predicted(subject, EXTRA_ARGUMENT, predicted=spaced):
        yield error(
            title="The list given to fill_template.py has a space after a comma",
            explanation="The script takes its list as one argument, and trims nothing. Without quotes it stops at the "
            "extra argument. Inside them the space becomes part of the next name, which is then not filled.",
            fix="Remove every space after a comma. Where the list goes on after a backslash, do not indent the next "
            "line.",
            evidence=[spaced],
            certainty=LIKELY,
        )
