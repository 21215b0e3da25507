"""Any runtime: the log lines that mark a start-up, give its figures, or show that something failed."""

from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.runtimes.signature import NOT_A_WARNING, Mark, Signature, not_in_prose
from inspectors.runtimes.topic import Topic

# Backticks count at the start of a line. Inside a sentence, they are how a manual names an error.
_EXCEPTION = r"(?:^`{0,3}|[\s|:\]])(?:[a-z_]\w*\.)*[A-Z]\w*(?:Error|Exception): \S"
_QUALIFIED = r"(?:^|[\s|:\]])(?:[a-z_]\w*\.){2,6}[A-Z]\w*: \S"
_FATAL_SIGNAL = r"(?!(?:1|2|15)\b)\d+"  # the others ask for an orderly stop
OOM_KILLED = rf"(?:{not_in_prose('OOMKilled')}|(?:was|got|gets|being|getting|with|\() ?OOMKilled)\b(?!\W+false|\}}\}})"

_SIGNATURES = (
    Signature("microsoft-standard-WSL2", sets={Key.WSL: True}),
    Signature("/usr/lib/wsl/", sets={Key.WSL: True}),
    Signature("Application startup complete", mark=Mark.STARTED),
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
    Signature(": Traceback (most recent call last):", r"(?:Error|Exception)\b.*: Traceback .*last\):$", Sign.FOLLOW_ON),
    Signature("terminate called", sign=Sign.FOLLOW_ON, mark=Mark.STOPPED),
    Signature("(core dumped)", sign=Sign.FOLLOW_ON, mark=Mark.STOPPED),
    Signature("Segmentation fault", sign=Sign.FOLLOW_ON, mark=Mark.STOPPED),
    Signature("MPI_ABORT was invoked", sign=Sign.FOLLOW_ON, mark=Mark.STOPPED),
    Signature("processes exited with non-zero status", sign=Sign.FOLLOW_ON, mark=Mark.STOPPED),
    Signature("Killed", r"(?:^|\| +)Killed$|: +\d+ Killed\s", mark=Mark.STOPPED),
    Signature("OOMKilled", OOM_KILLED, Sign.FOLLOW_ON, Mark.STOPPED),
    Signature(" exited on signal ", rf"exited on signal {_FATAL_SIGNAL}", Sign.FOLLOW_ON, Mark.STOPPED),
    Signature("Signal (", rf"Signal \({_FATAL_SIGNAL}\) received", Sign.FOLLOW_ON, Mark.STOPPED),
    Signature(" exited with code ", r"exited with code (?!(?:0|130|143)\b)\d", Sign.FOLLOW_ON, Mark.STOPPED),
)

TOPIC = Topic(_SIGNATURES)
