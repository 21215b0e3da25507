"""Triton's messages about its model repository that several rules read, and pieces of patterns for its messages."""

from inspectors.diagnosis.messages import Message, Wording


def bare(field: str) -> str:
    """A pattern for a name or a path that is printed without quotes."""
    return rf"""(?P<{field}>[^\s',"]{{1,200}})"""


def quoted(field: str) -> str:
    """A pattern for a name in single quotes. A client that prints the error as bytes escapes them."""
    return rf"\\?'(?P<{field}>[^'\\]{{1,200}})\\?'"


def dims(field: str) -> str:
    """A pattern for a shape, such as `[-1,4]`."""
    return rf"(?P<{field}>\[[-\d, ]{{0,200}}\])"


CONFIG_MISSING = Message(
    Wording(
        "failed to open text file for read ",
        then=r"""(?P<path>[^\s',"]{1,200}/config\.pbtxt): No such file""",
    ),
    runtime="triton",
)
CONFIG_UNREADABLE = Message(
    Wording("inference.ModelConfig: ", then=r"(?P<line>\d+):\d+: (?P<problem>.*)"), runtime="triton"
)
NO_BACKEND = Message(
    Wording("Could not determine backend for model '", then="(?P<model>[^']+)'"),
    Wording("must specify 'platform' or 'backend' for '", then="(?P<model>[^']+)'"),
    runtime="triton",
)
NO_MODEL_VERSION = Message(
    Wording("at least one version must be available under the version policy of model '", then="(?P<model>[^']+)'"),
    Wording(
        "No model version was found", pattern=r"(?:\| *(?P<model>[\w.-]+) *\| *- *\| Not loaded: )?No model version was"
    ),
    runtime="triton",
)
PYTHON_MODEL_STARTS = Message(
    Wording(
        "TRITONBACKEND_ModelInstanceInitialize: ",
        pattern=r"python_be\.cc:\d+\] \"?TRITONBACKEND_ModelInstanceInitialize: "
        r"(?P<python_model>\S{1,200}?)(?:_\d+){1,2} \(",
    ),
    runtime="triton",
    fails=False,
)

_IN_ENSEMBLE = rf"(?:in ensemble {bare('model')}, )?(?:ensemble tensor \S{{1,200}} )?"
_OF_STEP = rf"(?: {bare('tensor')} in model {bare('step')})?"
TENSOR_NOT_IN_STEP = Message(
    Wording("mapping to non-existing ", pattern=rf"{_IN_ENSEMBLE}is mapping to non-existing (?P<side>input){_OF_STEP}"),
    Wording(
        "mapped from non-existing ", pattern=rf"{_IN_ENSEMBLE}is mapped from non-existing (?P<side>output){_OF_STEP}"
    ),
    runtime="triton",
)
