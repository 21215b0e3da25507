"""`fill_template.py` stops, and leaves the config unfilled.

It cuts its argument at every comma and colon, so a list of GPUs or a URL breaks it, as does a space after a comma.
From 0.19 it also refuses a name that the template does not have. A script that goes on then starts Triton on the
bare template.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import problems
from inspectors.diagnosis.rule import Example, Problem, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign

_FILL = "python3 tools/fill_template.py -i repo/tensorrt_llm/config.pbtxt "


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            _FILL + "gpu_device_ids:0,1,decoupled_mode:true",
            expect="fill_template.py cannot split gpu_device_ids:0,1 into a name and a",
        ),
        Example(
            _FILL + "max_beam_width:1, decoupled_mode:true",
            expect="The list given to fill_template.py has a space after a comma",
        ),
        Example(
            _FILL + "engine_dir:s3://bucket/engine",
            expect="fill_template.py cannot split engine_dir:s3://bucket/engine into a",
        ),
        Example(
            "AssertionError: key 'max_num_sequences' does not exist in the file config.pbtxt.",
            expect="The template has no placeholder max_num_sequences",
        ),
        Example(_FILL + "gpu_device_ids:0,decoupled_mode:true", expect=None),
        Example(_FILL + "'gpu_device_ids:0\\,1'", expect=None),
        Example(_FILL + "engine_dir:${ENGINE:-/engine}", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    return problems(subject, ParameterSign.FILL_FAILS)
