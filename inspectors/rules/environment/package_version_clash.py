"""An installed Python package is too new or too old for the code that imports it.

Runtimes leave some dependencies unpinned, so an old release installed today gets packages that it was never tested
with. For the clashes that are known, the fix names the version to pin.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.imports import distribution, is_runtime, shadowed
from inspectors.diagnosis.context.machine import cuda, package, packages_decide
from inspectors.diagnosis.rule import CERTAIN, ERROR, LIKELY, Alarm, Scope, Subject, rule
from inspectors.facts.topics.environment import EnvSign
from inspectors.facts.versions import Span
from inspectors.runtimes.common.package_clashes import BY_WORDING, CLASHES


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "AttributeError: Qwen2Tokenizer has no attribute all_special_tokens_extended",
        "ValueError: numpy.dtype size changed, may indicate binary incompatibility",
        "ImportError: cannot import name 'cuda' from 'cuda' (unknown location)",
        "vllm==0.9.1\ntransformers==4.55.0\n",
        "ImportError: tokenizers>=0.21,<0.22 is required for a normal functioning of this module, but found "
        "tokenizers==0.19.1.",
        "Exception: sgl-kernel is installed with version 0.1.0, which is less than the minimum required version 0.2.8.",
        "RuntimeError: flashinfer-cubin version (0.5.3) does not match flashinfer version (0.6.1).",
        "ImportError: Numba needs NumPy 2.2 or less. Got NumPy 2.3.",
        "ImportError: cannot import name 'Gemma3Config' from 'transformers' "
        "(/v/site-packages/transformers/__init__.py)",
        "AttributeError: module 'torch.library' has no attribute 'register_fake'",
        "ModuleNotFoundError: No module named 'transformers.models.qwen3'",
    ],
    silent=["vllm==0.9.1\ntransformers==4.53.2\n", "vllm==0.10.0\ntransformers==4.55.0\n"],
    sources=[
        "https://github.com/vllm-project/vllm/pull/29686",
        "https://github.com/HabanaAI/vllm-fork/pull/1663",
        "https://github.com/ai-dynamo/dynamo/pull/2379",
    ],
)
def check(subject: Subject) -> Iterator[Alarm]:
    if alarm := _known(subject) or _refused(subject) or _skewed(subject):
        yield alarm


def _known(subject: Subject) -> Alarm | None:
    seen = stopped_by(subject, EnvSign.KNOWN_CLASH)
    for clash in [BY_WORDING[seen[0].details["clash"]]] if seen else CLASHES:
        installed = package(subject, clash.package)
        victim = package(subject, clash.victim[0]) if clash.victim else None
        bad = installed and clash.works.covers(Span.of(installed.version)) is False
        foretold = bad and victim and clash.victim and clash.victim[1].covers(Span.of(victim.version))
        if seen or (foretold and packages_decide(subject)):
            name = f"{clash.package} {installed.version}" if installed and bad else f"The installed {clash.package}"
            pin = f'it with pip install "{clash.pin}"'
            return Alarm(
                ERROR,
                CERTAIN if seen else LIKELY,
                f"{name} is too {f'new for {subject.runtime}' if clash.too_new else 'old for this model or code'}",
                f"{clash.package} {clash.change}, so the two versions are incompatible.",
                f"{'Downgrade' if clash.too_new else 'Upgrade'} {pin}, or upgrade the runtime.",
                [*seen, *(each.evidence for each in (installed, victim) if each)],
            )
    return None


def _refused(subject: Subject) -> Alarm | None:
    if not (seen := stopped_by(subject, EnvSign.VERSION_REFUSED)):
        return None
    said = seen[0].details
    if newest := cuda(said.get("newest_numpy")):
        wanted, found = f"numpy<{newest[0]}.{newest[1] + 1}", "NumPy"
    elif "requirement" in said:
        wanted, found = said["requirement"], said["installed"].replace("==", " ")
    else:
        name = said["distribution"]
        wanted = f"{name}=={said['exactly']}" if "exactly" in said else f"{name}>={said['minimum']}"
        found = f"{name} {said['installed']}"
    return Alarm(
        ERROR,
        CERTAIN,
        f"The installed {found} does not meet the requirement {wanted}",
        "The version is checked on import. One of the packages was upgraded or downgraded without the other.",
        f'Run pip install "{wanted}".',
        seen,
    )


def _skewed(subject: Subject) -> Alarm | None:
    found = stopped_by(subject, EnvSign.NAME_MISSING, EnvSign.MODULE_MISSING)
    seen = [each for each in found if "attribute" in each.details or "." in each.details["python_module"]]
    if not (seen := [each for each in seen if not shadowed(each)]):
        return None
    module, attribute = seen[0].details["python_module"], seen[0].details.get("attribute")
    name, own = distribution(module), is_runtime(module.partition(".")[0])
    installed = package(subject, name)
    return Alarm(
        ERROR,
        LIKELY,
        f"The installed {name}{f' {installed.version}' if installed else ''} is not the version that the code expects: "
        f"it has no {f'{module}.{attribute}' if attribute else module}",
        "That name was added, moved or removed in another release, so the two are mismatched.",
        f"Take the script, example or plugin from the git tag of the installed {name} version, or install the {name} "
        "version that it was written for. If the import is the runtime's own, reinstall it in a fresh environment."
        if own
        else (
            f"Install the {name} version that the runtime or the model's code pins (pip check lists conflicts): "
            "upgrade it if the name is new, and downgrade it if it was removed."
        ),
        [*seen, installed.evidence if installed else None],
    )
