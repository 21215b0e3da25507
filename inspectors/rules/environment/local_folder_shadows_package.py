"""A source checkout, a folder or a script with the runtime's name is imported in place of the installed package.

Python looks in the working directory and the script's own folder first. A checkout there has no compiled extensions.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import failures, stopped_by
from inspectors.diagnosis.context.packages import is_shadowed
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.diagnosis.symptoms.environment import MODULE_MISSING, NAME_MISSING, OPERATORS_MISSING
from inspectors.diagnosis.symptoms.host import NO_GPU

EXTENSION_MISSING_WARNING = Message(
    Wording(
        "Failed to import from vllm._C",
        pattern=r"""No module named \\?['\"]?(?P<python_module>(?!common_ops)[\w.]{1,120})""",
    ),
    fails=False,
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "ModuleNotFoundError: No module named 'vllm._C'",
            expect="without its compiled part vllm._C",
        ),
        Example(
            "ModuleNotFoundError: No module named 'tensorrt_llm.bindings'",
            expect="A local folder or file named tensorrt_llm shadows the installed",
        ),
        Example(
            "ImportError: cannot import name 'LLM' from partially initialized module 'vllm' (most likely due to a "
            "circular import) (/home/a/vllm.py)",
            expect="rename any vllm.py",
        ),
        Example("ImportError: cannot import name 'LLM' from 'vllm' (unknown location)", expect="rename any vllm.py"),
        Example("ImportError: cannot import name 'X' from 'vllm' (/v/site-packages/vllm/__init__.py)", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    messages = (MODULE_MISSING, NAME_MISSING, EXTENSION_MISSING_WARNING)
    seen = list(filter(is_shadowed, stopped_by(subject, *messages, OPERATORS_MISSING, *NO_GPU)))
    if not seen or not failures(subject):
        return
    module = seen[0].details["python_module"]
    name = module.partition(".")[0]
    title = f"A local folder or file named {name} shadows the installed package"
    if module != name:
        title += f", or it was installed without its compiled part {module}"
    yield error(
        certainty=LIKELY,
        title=title,
        explanation="Python imports from the working directory first, and a source checkout has no compiled "
        "extensions.",
        fix=f"Run from another directory, outside the source tree, and rename any {name}.py or {name}/ of your own. If "
        "there is none, install the built wheel for Linux, or build the checkout.",
        evidence=seen,
        folds=subject.symptoms(OPERATORS_MISSING, *NO_GPU),
    )
