"""What the rules about conversion share."""

from inspectors.diagnosis.symptoms.engines import HEAD_TENSOR_ABSENT, TENSOR_SHAPE, TENSORS_ABSENT
from inspectors.facts.symptom import Sign

CONVERSION_ERRORS = (Sign.ERROR, HEAD_TENSOR_ABSENT, TENSORS_ABSENT, TENSOR_SHAPE)
"""How a converter fails on a model that it does not know."""
