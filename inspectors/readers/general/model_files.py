"""Any runtime: a model's tokenizer files, and the quantisation method in its config."""

from inspectors.facts.settings import Origin
from inspectors.facts.topics.precision import PrecisionKey
from inspectors.readers.models.hugging_face.tokenizer import read_tokenizer
from inspectors.runtimes.topic import Topic

TOPIC = Topic(
    settings={Origin.MODEL: {PrecisionKey.CHECKPOINT_METHOD: "*.quantization_config.quant_method"}},
    read_json=read_tokenizer,
)
