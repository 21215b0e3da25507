"""Messages that several rules read: environment."""

from inspectors.diagnosis.messages import Message, Wording
from inspectors.facts.topics.environment import EnvSign

SYMBOL_MISSING_MESSAGE = Message(
    Wording(
        "undefined symbol: ",
        pattern=r"(?:(?<![\w./+-])(?P<binary>[\w./+-]{1,300}): )?undefined symbol: (?P<symbol>\w{1,200})",
        not_warning=True,
        generic=True,
    ),
    Wording("operator torchvision::nms does not exist", pattern="(?P<binary>torchvision)"),
    Wording("were compiled with different CUDA", pattern=r"PyTorch and (?P<binary>\w+) were"),
)
OPERATORS_MISSING = Message(Wording("'_OpNamespace' '_", then=r"\w*C\w*' object has no", generic=True))
MODULE_MISSING_MESSAGE = Message(
    Wording(
        "No module named ",
        pattern=r"""(?:Error: |python[\d.]*: )No module named \\?['\"]?(?P<python_module>(?!common_ops)[\w.]{1,120})""",
        not_warning=True,
        generic=True,
    ),
    Wording("that were not found in your environment: ", pattern=r"environment: (?P<python_module>\w+)", generic=True),
    Wording("Please install vllm[", pattern=r"Error: Please install (?P<python_module>vllm\[\w+\])"),
    sign=EnvSign.MODULE_MISSING,
)
NAME_MISSING = Message(
    Wording(
        "cannot import name ",
        pattern=r"Error: cannot import name '(?P<attribute>\w+)' from (?P<partial>partially initialized module "
        r")?'(?P<python_module>[\w.]+)'(?: \(most likely[^)]*\))?(?: \((?P<location>[^)]{1,300})\))?",
        not_warning=True,
        generic=True,
    ),
    Wording(
        "Error: module '",
        pattern=r"module '(?P<python_module>(?:torch|triton|transformers|tensorrt|tensorrt_llm|paddle|flashinfer|"
        r"sgl_kernel|xgrammar|pynvml|ray|cv2)(?:\.[\w.]+)?)' has no attribute '(?P<attribute>\w+)'",
        not_warning=True,
        generic=True,
    ),
)
