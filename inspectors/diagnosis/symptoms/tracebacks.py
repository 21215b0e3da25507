"""The lines that Python prints between the tracebacks of one failure."""

from inspectors.diagnosis.messages import Message, Wording

CHAINED_EXCEPTION = Message(
    Wording("The above exception was the direct cause of the following exception:", then=r"\s*$"),
    Wording("During handling of the above exception, another exception occurred:", then=r"\s*$"),
    fails=False,
)
