"""How ranks find and reach each other: NCCL, peer access, the network, Ray and MPI."""

from inspectors.facts.values import Unit
from inspectors.facts.vocabulary import AnyKey


class LinkKey(AnyKey):
    CONNECTED = "ranks_connected", "Ranks have connected", Unit.FLAG
    NCCL_VERSION = "nccl_release", "NCCL version"
    CUSTOM_ALL_REDUCE = "custom_all_reduce", "Custom all-reduce", Unit.FLAG
