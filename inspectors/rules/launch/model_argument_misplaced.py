"""The model is not named in the way that this entry point wants.

`vllm serve` and `trtllm-serve` take it as their first argument, and some releases of vLLM refuse `--model` there.
SGLang's module wants `--model-path`.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.commands import was_accepted
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.topics.launch import ServerCommand
from inspectors.facts.versions import Span

MODEL_ARGUMENT_MISSING = Message(
    Wording("Error: `model` should be provided as the first positional", runtime="vllm"),
    Wording("Error: No model specified! Please specify model", runtime="vllm"),
    Wording("error: the following arguments are required: ", then=r"(?:model_tag|--model\b)"),
    "Error: Missing argument 'MODEL'",
)
MODEL_ARGUMENT_IS_A_FLAG = Message(
    Wording("you should provide the model as a positional argument", pattern="Error: With `vllm serve`, you should"),
    runtime="vllm",
)
REFUSES_MODEL_FLAG = {"vllm": Span("0.8.5", "0.11.1")}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "pip install vllm==0.10.1\nvllm serve --model org/model --port 8000\n",
            expect="`vllm serve` in vLLM 0.10.1 takes the model as a positional argument",
        ),
        Example(
            "ValueError: With `vllm serve`, you should provide the model as a positional argument or in a config file",
            expect="`vllm serve` in vLLM takes the model as a positional argument",
        ),
        Example(
            "vllm serve: error: the following arguments are required: model_tag",
            expect="Put the model first, as a positional argument",
        ),
        Example(
            "launch_server.py: error: the following arguments are required: --model-path/--model",
            expect="Name the model with --model-path",
        ),
        Example("pip install vllm==0.13.0\nvllm serve --model org/model\n", expect=None),
        Example(
            "pip install vllm==0.10.1\npython -m vllm.entrypoints.openai.api_server --model org/model\n", expect=None
        ),
        Example(
            "docker run --gpus all vllm/vllm-openai:v0.10.1 --model org/model\nvllm serve org/model\n", expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_first_engine()
    missing = subject.symptoms(MODEL_ARGUMENT_MISSING)
    seen = subject.symptoms(MODEL_ARGUMENT_IS_A_FLAG)
    commands = (
        []
        if was_accepted(subject, MODEL_ARGUMENT_MISSING, MODEL_ARGUMENT_IS_A_FLAG)
        else subject.records(ServerCommand)
    )
    serves = [each for each in commands if re.search(r"\bvllm\W+serve\b", each.evidence.text)]
    flag = next((flag for each in serves for flag in each.flags if flag.spelling == "--model"), None)
    if seen or (flag and (missing or subject.has(REFUSES_MODEL_FLAG))):
        yield error(
            certainty=CERTAIN if seen or missing else LIKELY,
            title=f"`vllm serve` in {subject.runtime} takes the model as a positional argument, not with --model",
            explanation="Only the api_server module, which older images run, has the --model flag.",
            fix="Remove --model, and put the model straight after `serve`.",
            evidence=[*seen, *missing, flag, subject.facts.version_fact],
            patch=edits.Edit(flag.evidence, r"(serve\s[\s\\]*)--model[ =]", r"\1", above=1) if flag else None,
        )
    elif missing:
        by_flag = re.search(r"required: (--[\w-]+)", missing[0].evidence.text)
        yield error(
            title="The server is started with no model argument",
            explanation="The model is left out, is in the wrong place, or comes from a variable that is empty.",
            fix=f"Name the model with {by_flag[1]}." if by_flag else "Put the model first, as a positional argument.",
            evidence=missing,
        )
