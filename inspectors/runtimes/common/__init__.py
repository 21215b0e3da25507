"""Inputs that belong to no runtime: Hugging Face configs, requests and responses, CUDA and Python errors."""

from inspectors.readers.models.hugging_face import read_generation_config, read_model_config
from inspectors.readers.requests import read_exchange, read_exchanges
from inspectors.runtimes.defaults import USUAL, default_facts
from inspectors.runtimes.reading import Kind
from inspectors.runtimes.runtime import Runtime

RUNTIME = Runtime(
    id="",
    title="Unknown runtime",
    read_json=lambda doc: read_model_config(doc) or read_generation_config(doc) or read_exchange(doc),
    read_text=read_exchanges,
    defaults=lambda facts: default_facts("usual", None, USUAL),
    wants={Kind.LAUNCH: "the launch command or the start-up log, which say what runtime this is"},
)
