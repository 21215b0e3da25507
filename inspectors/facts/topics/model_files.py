"""Getting a model's files, and loading them."""

from enum import auto

from inspectors.facts.vocabulary import AnyTrait, SignEnum


class FileSign(SignEnum):
    # Getting them. Each may name the `path` or the `repo`.

    # Reading them
    WEIGHT_SHAPE_DIFFERS = auto()


class FileTrait(AnyTrait):
    LOADS_BY_HUB_ID = auto()
