"""The installed Transformers is older than the model, and does not know its model type.

The runtimes read a model's config through Transformers, and each of their releases goes with a range of its versions.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import not_survived
from inspectors.diagnosis.context.tracebacks import earlier_errors, raised_at
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin
from inspectors.facts.symptom import detail
from inspectors.facts.topics.host import Package
from inspectors.runtimes.releases import releases_of

MODEL_TYPE_UNKNOWN = Message(
    Wording("you are trying to load has model type ", then=r"`(?P<kind>[\w.-]{1,80})`", generic=True)
)
LOOKING_UP_MODEL_TYPE = Message('CONFIG_MAPPING[config_dict["model_type"]]', fails=False)


@rule(
    Scope.DEPLOYMENT,
    supersedes=["architecture-unsupported", "model-folder-incomplete", "tokenizer-not-loaded"],
    examples=[
        Example(
            "KeyError: 'qwen3'\nValueError: The checkpoint you are trying to load has model type `qwen3` but "
            "Transformers does not recognize this architecture.",
            expect="Transformers is too old to recognise the model type qwen3",
        ),
        Example(
            """    config_class = CONFIG_MAPPING[config_dict["model_type"]]\nKeyError: 'mistral'""",
            expect="Transformers is too old to recognise the model type mistral",
        ),
        Example(model_config(model_type="qwen3") + "vllm serve ./model --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    # Old releases raise only a KeyError, which names the type.
    key_error = raised_at(subject, LOOKING_UP_MODEL_TYPE, "KeyError: '")
    if not (lines := not_survived(subject, MODEL_TYPE_UNKNOWN) or key_error):
        return
    kind = detail(lines, "kind") or shorten(lines[0].evidence.text.partition("KeyError: '")[2].partition("'")[0], 80)
    installed = next((each for each in subject.records(Package) if each.name == "transformers"), None)
    transformers = f"Transformers {installed.version}" if installed else "Transformers"
    explanation = (
        f"The model's architecture is newer than the Transformers version that is installed with {subject.runtime}."
    )
    if saved_by := subject.settings.get("transformers_version", Origin.MODEL):
        explanation += f" Its config was saved by {saved_by.text}."
    architecture = subject.facts.text(Key.ARCHITECTURE) or ""
    first = releases_of(subject.deployment.runtime).architectures.absence(architecture, subject.facts.version).first
    target = first if first and subject.facts.version else "a release that lists this model"
    yield error(
        title=f"{transformers} is too old to recognise the model type {kind}",
        explanation=explanation,
        fix=f"Upgrade the runtime or its image to {target}, which brings a newer Transformers. If the runtime already "
        "supports the architecture, `pip install -U transformers` is enough.",
        evidence=[*lines, saved_by, installed.evidence if installed else None, subject.facts.version_fact],
        folds=[*key_error[:1], *earlier_errors(subject, lines)],
    )
