"""A made-up runtime, as small as one can be. The tests drop this folder into a copy of `inspectors/runtimes/`."""

from functools import partial

from inspectors.runtimes.trial_engine.paging import paging

from inspectors.calculators.job import Job, Sizing
from inspectors.facts.keys import Key
from inspectors.runtimes.defaults import USUAL, default_facts
from inspectors.runtimes.launching import chosen_options, command, dashed
from inspectors.runtimes.reading import read_launch
from inspectors.runtimes.runtime import Runtime, Shipping

FLAGS = {
    Key.MODEL_PATH: "weights",
    Key.TP: "split",
    Key.PP: "stages",
    Key.FRACTION: "memory_share",
    Key.MAX_SEQ_LEN: "longest",
    Key.MAX_BATCH_SIZE: "at_once",
    Key.KV_DTYPE: "cache_type",
}
DEFAULTS = {**USUAL, Key.BLOCK_SIZE: 48, Key.FRACTION: 0.8}


def launch(job: Job, model: str) -> str:
    flags = dashed(FLAGS)
    layout = [("--weights", model), ("--split", job.layout.tp), ("--stages", job.layout.pp)]
    return command("trial-serve", layout, chosen_options(job.facts, flags, Key.MAX_SEQ_LEN, Key.KV_DTYPE))


RUNTIME = Runtime(
    id="trial-engine",
    title="Trial Engine",
    commands={"trial-serve": partial(read_launch, runtime="trial-engine", names=FLAGS)},
    shipping=Shipping(packages=("trial-core",), serving_images=("acme/trial",), entrypoint=("trial-serve",)),
    defaults=lambda facts: default_facts("Trial Engine", facts.version, DEFAULTS),
    spellings=dashed(FLAGS),
    sizing=Sizing(paging=paging, fraction_of="the GPU's memory", launch=launch),
)
