"""The model is not named in the way that this entry point wants.

`vllm serve` and `trtllm-serve` take it as their first argument, and some releases of vLLM refuse `--model` there.
SGLang's module wants `--model-path`.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.commands import of_the_engine, was_accepted
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.launch import LaunchSign, LaunchTrait, ServerCommand


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "pip install vllm==0.10.1\nvllm serve --model org/model --port 8000\n",
        "ValueError: With `vllm serve`, you should provide the model as a positional argument or in a config file",
        "vllm serve: error: the following arguments are required: model_tag",
        "launch_server.py: error: the following arguments are required: --model-path/--model",
    ],
    silent=[
        "pip install vllm==0.13.0\nvllm serve --model org/model\n",
        "pip install vllm==0.10.1\npython -m vllm.entrypoints.openai.api_server --model org/model\n",
        "docker run --gpus all vllm/vllm-openai:v0.10.1 --model org/model\nvllm serve org/model\n",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = of_the_engine(subject)
    missing = subject.symptoms(LaunchSign.MODEL_ARGUMENT_MISSING)
    seen = subject.symptoms(LaunchSign.MODEL_ARGUMENT_IS_A_FLAG)
    commands = [] if was_accepted(subject) else subject.records(ServerCommand)
    serves = [each for each in commands if re.search(r"\bvllm\W+serve\b", each.evidence.text)]
    flag = next((flag for each in serves for flag in each.flags if flag.spelling == "--model"), None)
    if seen or (flag and (missing or subject.has(LaunchTrait.REFUSES_MODEL_FLAG))):
        yield Alarm(
            ERROR,
            CERTAIN if seen or missing else LIKELY,
            f"`vllm serve` in {subject.runtime} takes the model as a positional argument, not with --model",
            "Only the api_server module, which older images run, has the --model flag.",
            "Remove --model, and put the model straight after `serve`.",
            [*seen, *missing, flag, subject.facts.version_fact],
            edits.Edit(flag.evidence, r"(serve\s[\s\\]*)--model[ =]", r"\1", above=1) if flag else None,
        )
    elif missing:
        by_flag = re.search(r"required: (--[\w-]+)", missing[0].evidence.text)
        yield Alarm(
            ERROR,
            CERTAIN,
            "The server is started with no model argument",
            "The model is left out, is in the wrong place, or comes from a variable that is empty.",
            f"Name the model with {by_flag[1]}." if by_flag else "Put the model first, as a positional argument.",
            missing,
        )
