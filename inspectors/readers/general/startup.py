"""Any runtime: the log lines that show how far a start-up got, or that the process ended."""

from inspectors.facts.keys import Key
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.interconnect import LinkKey
from inspectors.runtimes.signature import Mark, Signature, not_in_prose
from inspectors.runtimes.topic import Topic

_FATAL_SIGNAL = r"(?!(?:1|2|15)\b)\d+"  # the others ask for an orderly stop
OOM_KILLED = rf"(?:{not_in_prose('OOMKilled')}|(?:was|got|gets|being|getting|with|\() ?OOMKilled)\b(?!\W+false|\}}\}})"

TOPIC = Topic(
    signatures=(
        Signature(" is using nccl==", r"nccl==(?P<nccl_release>[\d.]+)", sets={LinkKey.CONNECTED: False}),
        Signature("Loading safetensors checkpoint shards:   0%", sets={LinkKey.CONNECTED: True}),
        Signature("Custom allreduce is disabled", sets={LinkKey.CONNECTED: True}),
        Signature("microsoft-standard-WSL2", sets={Key.WSL: True}),
        Signature("/usr/lib/wsl/", sets={Key.WSL: True}),
        Signature("Application startup complete", mark=Mark.STARTED),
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
)
