"""Messages that several rules read: repository."""

from inspectors.diagnosis.messages import Message, Wording
from inspectors.facts.topics.repository import PythonNotice

INSTANCE = Message(
    Wording(
        "TRITONBACKEND_ModelInstanceInitialize: ",
        pattern=r"python_be\.cc:\d+\] \"?TRITONBACKEND_ModelInstanceInitialize: "
        r"(?P<python_model>\S{1,200}?)(?:_\d+){1,2} \(",
    ),
    runtime="triton",
    sign=PythonNotice.INSTANCE,
)
NO_BACKEND = Message(
    Wording("Could not determine backend for model '", then="(?P<model>[^']+)'"),
    Wording("must specify 'platform' or 'backend' for '", then="(?P<model>[^']+)'"),
    runtime="triton",
)
CONFIG_MISSING = Message(
    Wording(
        "failed to open text file for read ",
        pattern=r"""for read (?P<path>[^\s',\"]{1,200}/config\.pbtxt): No such file""",
    ),
    runtime="triton",
)
