"""Other people's start-ups, as their logs printed them: the settings, the KV memory, and where each was published.

`inferred` lists what a log did not state. A run with no `source` is from a public file whose address was lost.
models.json has the shapes that the built-in table lacks.
"""

import json
from functools import cache
from pathlib import Path

from inspectors.facts.fact import Facts
from inspectors.formats.json_text import whole_document
from inspectors.planning.model_argument import Model, known_model
from inspectors.planning.question import ask
from inspectors.readers.models.hugging_face import read_model_config

HERE = Path(__file__).parent
RUNS = [json.loads(line) for line in (HERE / "runs.jsonl").read_text().splitlines()]
_CONFIGS = json.loads((HERE / "models.json").read_text())


@cache
def _model(name):
    if name not in _CONFIGS:
        return known_model(name)
    return Model(name, name, Facts(read_model_config(whole_document(name, _CONFIGS[name])).facts))


def question(run):
    settings = dict(run["settings"])
    return ask(_model(run["model"]), settings.pop("runtime"), settings)
