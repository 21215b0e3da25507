"""Messages of failed imports that several rules read."""

import re

from inspectors.diagnosis.messages import Message, Wording

_UNDEFINED_SYMBOL = r"(?:(?<![\w./+-])(?P<binary>[\w./+-]{1,300}): )?undefined symbol: (?P<symbol>\w{1,200})"


def _optional_package(before: str, name: str, after: str = "") -> Wording:
    """A missing package, in the words of the code that wants it."""
    pattern = f"{re.escape(before)}(?P<python_module>{re.escape(name)})"
    return Wording(before + name + after, pattern=pattern, not_warning=True)


SYMBOL_MISSING_WARNING = Message(
    Wording("Failed to import from vllm._C", pattern=_UNDEFINED_SYMBOL),
    Wording("model_executor.ops.gpu import failed", pattern=_UNDEFINED_SYMBOL),
    fails=False,
)
SYMBOL_MISSING_MESSAGE = Message(
    Wording("undefined symbol: ", pattern=_UNDEFINED_SYMBOL, not_warning=True, generic=True),
    Wording("operator torchvision::nms does not exist", pattern="(?P<binary>torchvision)"),
    Wording("were compiled with different CUDA", pattern=r"PyTorch and (?P<binary>\w+) were"),
)
OPERATORS_MISSING = Message(Wording("'_OpNamespace' '_", then=r"\w*C\w*' object has no", generic=True))
MODULE_MISSING = Message(
    Wording(
        "No module named ",
        pattern=r"""(?:Error: |python[\d.]*: )No module named \\?['\"]?(?P<python_module>(?!common_ops)[\w.]{1,120})""",
        not_warning=True,
        generic=True,
    ),
    Wording("that were not found in your environment: ", pattern=r"environment: (?P<python_module>\w+)", generic=True),
    Wording("Please install vllm[", pattern=r"Error: Please install (?P<python_module>vllm\[\w+\])"),
    _optional_package("Error: Please install ", "bitsandbytes"),
    _optional_package("version is wrong. Please install ", "bitsandbytes"),
    _optional_package("Please install the `", "deep_gemm", "`"),
    _optional_package("Please install or update the `", "deep_gemm", "`"),
    _optional_package("requires some operators from ", "vllm"),
    _optional_package("but '", "hf_transfer", "' package is not available"),
    _optional_package("You need to have ", "sentencepiece"),
    _optional_package("Run `pip install ", "ray[cgraph]", "`"),
    _optional_package("failed, please install XGrammar use `pip install ", "xgrammar"),
    _optional_package("The '", "llguidance", "' package is required"),
)
NAME_MISSING = Message(
    Wording(
        "cannot import name ",
        pattern=r"Error: cannot import name '(?P<attribute>\w+)' from (?:partially initialized module "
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
