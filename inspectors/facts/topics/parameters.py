"""The parameters of a model server's LLM backend, and of the models around it."""

from enum import auto

from inspectors.facts.vocabulary import AnyNotice, SignEnum


class ParameterSign(SignEnum):
    CALLEE_MISSING = auto()
    DEVICE_IDS = auto()
    ENGINE_PATH = auto()
    FILL_FAILS = auto()
    INVALID = auto()
    LAUNCHER_REFUSES = auto()
    MISSING = auto()
    TEMPLATE_OF_OTHER_RELEASE = auto()
    TOKENIZER_PATH = auto()


class ParameterNotice(AnyNotice):
    PIPELINE_DISAGREES = auto()
