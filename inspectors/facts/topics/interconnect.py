"""How ranks find and reach each other: NCCL, peer access, the network, Ray and MPI."""

from enum import auto

from inspectors.facts.values import Unit
from inspectors.facts.vocabulary import AnyKey, AnyNotice


class LinkKey(AnyKey):
    CONNECTED = "ranks_connected", "Ranks have connected", Unit.FLAG
    NCCL_VERSION = "nccl_release", "NCCL version"
    CUSTOM_ALL_REDUCE = "custom_all_reduce", "Custom all-reduce", Unit.FLAG


class LinkNotice(AnyNotice):
    """NCCL warns of what it may recover from, and fails later in vaguer words."""

    CANNOT_CONNECT = auto()
    RDMA_FAILED = auto()
    NVLS_FAILED = auto()
    HOST_BUFFER_FAILED = auto()
    CAPTURE_REFUSED = auto()
    RAY_WAITING = auto()
