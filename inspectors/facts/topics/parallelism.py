"""Splitting a model over GPUs and nodes."""

from enum import auto

from inspectors.facts.vocabulary import SignEnum


class ParallelSign(SignEnum):
    SIZES_CONFLICT = auto()  # rule, and one of of_dcp, of_partition, of_dp, of_moe and of_world
    SAVED_FOR_OTHER_TP = auto()  # saved, or the rank that has no file; siblings; doubt
