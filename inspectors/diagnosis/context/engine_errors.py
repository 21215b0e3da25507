"""What the rules about conversion share."""

from inspectors.facts.symptom import Sign
from inspectors.facts.topics.engines import EngineSign

CONVERSION_ERRORS = (Sign.ERROR, EngineSign.HEAD_TENSOR_ABSENT, EngineSign.TENSORS_ABSENT, EngineSign.TENSOR_SHAPE)
"""How a converter fails on a model that it does not know."""
