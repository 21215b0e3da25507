"""Any runtime: errors that name no known cause, and those that only follow from another."""

from inspectors.facts.symptom import Sign
from inspectors.runtimes.signature import NOT_A_WARNING, Signature, not_in_prose
from inspectors.runtimes.topic import Topic

# Backticks count at the start of a line. Inside a sentence, they are how a manual names an error.
_EXCEPTION = r"(?:^`{0,3}|[\s|:\]])(?:[a-z_]\w*\.)*[A-Z]\w*(?:Error|Exception): \S"
_QUALIFIED = r"(?:^|[\s|:\]])(?:[a-z_]\w*\.){2,6}[A-Z]\w*: \S"
_RESTART_STATES = ("CrashLoopBackOff", "Back-off restarting failed container", "ImagePullBackOff", "ErrImagePull")

TOPIC = Topic(
    signatures=(
        *(Signature(state, not_in_prose(state), Sign.FOLLOW_ON) for state in _RESTART_STATES),
        # A model server passes these on without TensorRT's own prefix.
        Signature("] Error Code ", r"^\W*\d{1,2}: \[[\w.]+::[\w:~]+\] Error Code \d+: ", Sign.ERROR),
        Signature("Engine deserialization failed", sign=Sign.FOLLOW_ON),
        Signature("allInputDimensionsSpecified", sign=Sign.FOLLOW_ON),
        Signature("No module named 'common_ops'", sign=Sign.FOLLOW_ON),
        Signature("Connection closed by peer", "gloo", Sign.FOLLOW_ON),
        Signature("NCCL communicator was aborted", sign=Sign.FOLLOW_ON),
        Signature("remote process exited or there was a network error", sign=Sign.FOLLOW_ON),
        Signature("multiprocessing.errors.ChildFailedError", sign=Sign.FOLLOW_ON),
        Signature("An error occurred in MPI_Init", sign=Sign.FOLLOW_ON),
        Signature("It looks like orte_init failed", sign=Sign.FOLLOW_ON),
        Signature("400 Client Error: Bad Request for url: http://", sign=Sign.FOLLOW_ON),
        Signature('{"object":"error","message":"', sign=Sign.ERROR),
        Signature('{"error":{"message":"', sign=Sign.ERROR),
        Signature('{"error":"', sign=Sign.ERROR),
        Signature("Error: ", _EXCEPTION, Sign.ERROR),
        Signature("Exception: ", _EXCEPTION, Sign.ERROR),
        Signature("Exception: ", NOT_A_WARNING + r"(?:^|[|:\])] +)Exception: \S", Sign.ERROR),
        *(
            Signature(anchor, NOT_A_WARNING + _QUALIFIED, Sign.ERROR)
            for anchor in ("torch._dynamo.exc.", "requests.exceptions.")
        ),
        Signature("NVMLError_", NOT_A_WARNING + r"\.NVMLError_\w+: \S", Sign.ERROR),
        Signature("AssertionError", r"AssertionError\s*$", Sign.ERROR),
        Signature("NCCL error", r"NCCL error[ :]", Sign.ERROR),
        Signature("Failed: Cuda error", sign=Sign.ERROR),
        Signature("what():", sign=Sign.ERROR),
        Signature("Error response from daemon", sign=Sign.ERROR),
        Signature("Failed to initialize NVML: ", sign=Sign.ERROR),
        Signature(" validation error", r"Error: \d+ validation errors? for \w+\s*$", Sign.FOLLOW_ON),
        Signature(
            ": Traceback (most recent call last):", r"(?:Error|Exception)\b.*: Traceback .*last\):$", Sign.FOLLOW_ON
        ),
    )
)
