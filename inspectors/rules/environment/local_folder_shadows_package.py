"""A source checkout, a folder or a script with the runtime's name is imported in place of the installed package.

Python looks in the working directory and the script's own folder first. A checkout there has no compiled extensions.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import failures, stopped_by
from inspectors.diagnosis.context.imports import shadowed
from inspectors.diagnosis.context.machine import NO_GPU
from inspectors.diagnosis.rule import ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.environment import EnvNotice, EnvSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "ModuleNotFoundError: No module named 'vllm._C'",
        "ModuleNotFoundError: No module named 'tensorrt_llm.bindings'",
        "ImportError: cannot import name 'LLM' from partially initialized module 'vllm' (most likely due to a circular "
        "import) (/home/a/vllm.py)",
        "ImportError: cannot import name 'LLM' from 'vllm' (unknown location)",
    ],
    silent=["ImportError: cannot import name 'X' from 'vllm' (/v/site-packages/vllm/__init__.py)"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    signs = (EnvSign.MODULE_MISSING, EnvSign.NAME_MISSING, EnvNotice.MODULE_MISSING)
    seen = list(filter(shadowed, stopped_by(subject, *signs, EnvSign.OPERATORS_MISSING, *NO_GPU)))
    if not seen or not failures(subject):
        return
    module = seen[0].details["python_module"]
    name = module.partition(".")[0]
    yield Alarm(
        ERROR,
        LIKELY,
        f"A local folder or file named {name} shadows the installed package"
        + (f", or it was installed without its compiled part {module}" if "." in module else ""),
        "Python imports from the working directory first, and a source checkout has no compiled extensions.",
        f"Run from another directory, outside the source tree, and rename any {name}.py or {name}/ of your own. If "
        "there is none, install the built wheel for Linux, or build the checkout.",
        seen,
        folds=subject.symptoms(EnvSign.OPERATORS_MISSING, *NO_GPU),
    )
