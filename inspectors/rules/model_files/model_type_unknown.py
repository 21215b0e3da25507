"""The installed Transformers is older than the model, and does not know its model type.

The runtimes read a model's config through Transformers, and each of their releases goes with a range of its versions.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.model_files import detail, fatal, raised_at, wrapped
from inspectors.diagnosis.examples.common import model_config
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, error, rule
from inspectors.diagnosis.symptoms.model_files import ARCHITECTURE_UNKNOWN, MODEL_TYPE_UNKNOWN
from inspectors.facts.keys import Key
from inspectors.facts.safe_text import shorten
from inspectors.facts.settings import Origin
from inspectors.facts.topics.host import Package
from inspectors.runtimes.releases import releases_of

LOOKING_UP_MODEL_TYPE = Message('CONFIG_MAPPING[config_dict["model_type"]]', fails=False)


@rule(
    Scope.DEPLOYMENT,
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
    bare = raised_at(subject, LOOKING_UP_MODEL_TYPE, "KeyError: '")
    if not (seen := fatal(subject, MODEL_TYPE_UNKNOWN) or bare):
        return
    kind = detail(seen, "kind") or shorten(bare[0].evidence.text.partition("KeyError: '")[2].partition("'")[0], 80)
    saved = subject.settings.get("transformers_version", Origin.MODEL)
    installed = next((each for each in subject.records(Package) if each.name == "transformers"), None)
    architecture = subject.facts.text(Key.ARCHITECTURE) or ""
    first = releases_of(subject.deployment.runtime).architectures.absence(architecture, subject.facts.version).first
    target = first if first and subject.facts.version else "a release that lists this model"
    yield error(
        title=f"Transformers{f' {installed.version}' if installed else ''} is too old to recognise the model type "
        f"{kind}",
        explanation="The model's architecture is newer than the Transformers version that is installed with "
        f"{subject.runtime}." + (f" Its config was saved by {saved.text}." if saved else ""),
        fix=f"Upgrade the runtime or its image to {target}, which brings a newer Transformers. If the runtime already "
        "supports the architecture, `pip install -U transformers` is enough.",
        evidence=[*seen, saved, installed.evidence if installed else None, subject.facts.version_fact],
        folds=[*bare[:1], *wrapped(subject, seen), *subject.symptoms(ARCHITECTURE_UNKNOWN)],
    )
