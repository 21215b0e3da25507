"""`fill_template.py` stops, and leaves the config unfilled.

It cuts its argument at every comma and colon, so a list of GPUs or a URL breaks it, as does a space after a comma.
From 0.19 it also refuses a name that the template does not have. A script that goes on then starts Triton on the
bare template.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.breaches import alarms
from inspectors.diagnosis.rule import Alarm, Scope, Subject, rule
from inspectors.facts.topics.parameters import ParameterSign

_FILL = "python3 tools/fill_template.py -i repo/tensorrt_llm/config.pbtxt "


@rule(
    Scope.DEPLOYMENT,
    fires=[
        _FILL + "gpu_device_ids:0,1,decoupled_mode:true",
        _FILL + "max_beam_width:1, decoupled_mode:true",
        _FILL + "engine_dir:s3://bucket/engine",
        "AssertionError: key 'max_num_sequences' does not exist in the file config.pbtxt.",
    ],
    silent=[
        _FILL + "gpu_device_ids:0,decoupled_mode:true",
        _FILL + "'gpu_device_ids:0\\,1'",
        _FILL + "engine_dir:${ENGINE:-/engine}",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    return alarms(subject, ParameterSign.FILL_FAILS)
