"""Any runtime: NCCL, Gloo, torch.distributed, Ray and Open MPI."""

from inspectors.facts.symptom import Sign
from inspectors.facts.topics.interconnect import LinkKey
from inspectors.runtimes.signature import Signature
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    (
        Signature(" is using nccl==", r"nccl==(?P<nccl_release>[\d.]+)", sets={LinkKey.CONNECTED: False}),
        Signature("Loading safetensors checkpoint shards:   0%", sets={LinkKey.CONNECTED: True}),
        Signature("Custom allreduce is disabled", sets={LinkKey.CONNECTED: True}),
        Signature("Connection closed by peer", "gloo", Sign.FOLLOW_ON),
        Signature("NCCL communicator was aborted", sign=Sign.FOLLOW_ON),
        Signature("remote process exited or there was a network error", sign=Sign.FOLLOW_ON),
        Signature("multiprocessing.errors.ChildFailedError", sign=Sign.FOLLOW_ON),
        Signature("An error occurred in MPI_Init", sign=Sign.FOLLOW_ON),
        Signature("It looks like orte_init failed", sign=Sign.FOLLOW_ON),
    )
)
