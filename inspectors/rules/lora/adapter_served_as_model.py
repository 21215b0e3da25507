"""The folder given as the model holds a LoRA adapter.

Training with PEFT saves adapter_config.json and the adapter's weights, with no config.json and no base model. A folder
that has a config.json too is taken for a merged model.
"""

from collections.abc import Iterator
from pathlib import PurePosixPath

from inspectors.diagnosis.context.setup import same_folder
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.examples.features import adapter, vllm
from inspectors.diagnosis.rule import CERTAIN, LIKELY, Example, Problem, Scope, Subject, error, rule
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin
from inspectors.facts.topics.lora import Adapter

_FILES = {"go.sh": vllm("", model="/out/tuned"), "tuned/adapter_config.json": adapter(base_model_name_or_path="a/b")}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(_FILES, expect="/out/tuned is a LoRA adapter, not a whole model"),
        Example(
            {**_FILES, "server.log": "OSError: /out/tuned does not appear to have a file named config.json."},
            expect="/out/tuned is a LoRA adapter, not a whole model",
        ),
        Example({**_FILES, "tuned/config.json": model_config()}, expect=None),
        Example({**_FILES, "go.sh": vllm("--enable-lora --lora-modules a=/out/tuned")}, expect=None),
    ],
    sources=["https://github.com/vllm-project/vllm/issues/4416"],
)
def check(subject: Subject) -> Iterator[Problem]:
    path = subject.facts.get(Key.MODEL_PATH, Standing.CONFIGURED, Standing.REQUESTED, Standing.OBSERVED)
    models = {str(PurePosixPath(each.evidence.source).parent) for each in subject.settings.of(Origin.MODEL)}
    bare = (each for each in subject.records(Adapter) if each.folder not in models)
    found = next((each for each in bare if path and same_folder(str(path), each.folder)), None)
    if not found or subject.started:
        return
    errors = (each for each in subject.deployment.symptoms if each.logged and each.sign.fails)
    seen = [each for each in errors if "config.json" in each.evidence.text or str(path) in each.evidence.text]
    base = shorten(found.base.text, 100) if found.base else "the base model"
    yield error(
        certainty=CERTAIN if seen else LIKELY,
        title=f"{shorten(str(path), 100)} is a LoRA adapter, not a whole model",
        explanation="An adapter has no config.json of its own and only the low-rank differences, under PEFT's names.",
        fix=f"Serve {base} and load the adapter on it (vLLM: --enable-lora --lora-modules name=path; SGLang: "
        "--lora-paths). Or merge it with PEFT's merge_and_unload(), save that to an empty folder, and serve it.",
        evidence=[*seen, path, found.kind.evidence],
        folds=seen,
    )
