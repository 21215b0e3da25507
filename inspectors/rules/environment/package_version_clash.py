"""An installed Python package is too new or too old for the code that imports it.

Runtimes leave some dependencies unpinned, so an old release installed today gets packages that it was never tested
with. For the clashes that are known, the fix names the version to pin.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.failures import stopped_by
from inspectors.diagnosis.context.imports import distribution, is_runtime, shadowed
from inspectors.diagnosis.context.machine import cuda, package, packages_decide
from inspectors.diagnosis.rule import (
    CERTAIN,
    LIKELY,
    Example,
    Message,
    Problem,
    Scope,
    Subject,
    Wording,
    error,
    rule,
)
from inspectors.diagnosis.symptoms.environment import NAME_MISSING
from inspectors.facts.topics.environment import EnvSign
from inspectors.facts.versions import Span
from inspectors.runtimes.common.package_clashes import BY_WORDING, CLASHES

KNOWN_CLASH = Message(
    Wording(
        "has no attribute all_special_tokens_extended",
        pattern="(?P<clash>has no attribute all_special_tokens_extended)",
        not_warning=True,
    ),
    Wording(
        "'aimv2' is already used by a Transformers config",
        pattern="(?P<clash>'aimv2' is already used by a Transformers config)",
        not_warning=True,
    ),
    Wording(
        "class TokenizersBackend does not exist",
        pattern="(?P<clash>class TokenizersBackend does not exist)",
        not_warning=True,
    ),
    Wording(
        "`rope_scaling` must be a dictionary with",
        pattern="(?P<clash>`rope_scaling` must be a dictionary with)",
        not_warning=True,
    ),
    Wording(
        "any variant of untagged enum ModelWrapper",
        pattern="(?P<clash>any variant of untagged enum ModelWrapper)",
        not_warning=True,
    ),
    Wording("numpy.dtype size changed", pattern=r"(?P<clash>numpy\.dtype size changed)", not_warning=True),
    Wording(
        "numpy.core.multiarray failed to import",
        pattern=r"(?P<clash>numpy\.core\.multiarray failed to import)",
        not_warning=True,
    ),
    Wording("was removed in the NumPy 2.0", pattern=r"(?P<clash>was removed in the NumPy 2\.0)", not_warning=True),
    Wording(
        "No module named 'numpy.lib.function_base'",
        pattern=r"(?P<clash>No module named 'numpy\.lib\.function_base')",
        not_warning=True,
    ),
    Wording(
        "RuntimeError: Numpy is not available",
        pattern="(?P<clash>RuntimeError: Numpy is not available)",
        not_warning=True,
    ),
    Wording(
        "cannot import name 'cuda' from 'cuda'",
        pattern="(?P<clash>cannot import name 'cuda' from 'cuda')",
        not_warning=True,
    ),
    Wording(
        "cannot import name 'cudart' from 'cuda'",
        pattern="(?P<clash>cannot import name 'cudart' from 'cuda')",
        not_warning=True,
    ),
    Wording("import name 'cached_download'", pattern="(?P<clash>import name 'cached_download')", not_warning=True),
    Wording("cannot import name 'HfFolder'", pattern="(?P<clash>cannot import name 'HfFolder')", not_warning=True),
    Wording(
        "cannot import name 'split_torch_state_dict_into_shards'",
        pattern="(?P<clash>cannot import name 'split_torch_state_dict_into_shards')",
        not_warning=True,
    ),
    Wording(
        "'_IncludedRouter' object has no attribute 'path'",
        pattern="(?P<clash>'_IncludedRouter' object has no attribute 'path')",
        not_warning=True,
    ),
    Wording(
        "'dict' object has no attribute 'model_type'",
        pattern="(?P<clash>'dict' object has no attribute 'model_type')",
        not_warning=True,
    ),
    Wording(
        "module 'pynvml' has no attribute '__version__'",
        pattern="(?P<clash>module 'pynvml' has no attribute '__version__')",
        not_warning=True,
    ),
    Wording(
        "has no attribute 'float32_to_bfloat16'",
        pattern="(?P<clash>has no attribute 'float32_to_bfloat16')",
        not_warning=True,
    ),
    Wording(
        "'mpmath' has no attribute 'rational'",
        pattern="(?P<clash>'mpmath' has no attribute 'rational')",
        not_warning=True,
    ),
    Wording(
        "unexpected keyword argument 'proxies'",
        pattern="(?P<clash>unexpected keyword argument 'proxies')",
        not_warning=True,
    ),
    Wording("Error: Descriptors cannot", pattern="(?P<clash>Error: Descriptors cannot)", not_warning=True),
)
VERSION_REFUSED = Message(
    Wording(
        " is required for a normal functioning",
        pattern=r"(?<![\w-])(?P<requirement>[\w-]{1,40}[<>=!][^ ]{1,60}) is required .{0,60}? but found "
        r"(?P<installed>\S+?)\.?(?:\s|$)",
    ),
    Wording(
        " is installed with version ",
        pattern=r"(?P<distribution>[\w-]{1,40}) is installed with version (?P<installed>[\w.+]+), which is less than "
        r"the minimum required version (?P<minimum>\w+(?:\.\w+)*)",
    ),
    Wording(
        "does not match flashinfer version",
        pattern=r"(?P<distribution>flashinfer-[\w-]+) version \((?P<installed>[^)]+)\) does not "
        r".*?\((?P<exactly>[^)]+)\)",
    ),
    Wording("Numba needs NumPy ", then=r"(?P<newest_numpy>\d\.\d+) or less"),
)


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "AttributeError: Qwen2Tokenizer has no attribute all_special_tokens_extended",
            expect="The installed transformers is too new for the runtime",
        ),
        Example(
            "ValueError: numpy.dtype size changed, may indicate binary incompatibility",
            expect="The installed numpy is too new for the runtime",
        ),
        Example(
            "ImportError: cannot import name 'cuda' from 'cuda' (unknown location)",
            expect="The installed cuda-python is too new for the runtime",
        ),
        Example("vllm==0.9.1\ntransformers==4.55.0\n", expect="transformers 4.55.0 is too new for vLLM 0.9.1"),
        Example(
            "ImportError: tokenizers>=0.21,<0.22 is required for a normal functioning of this module, but found "
            "tokenizers==0.19.1.",
            expect="The installed tokenizers 0.19.1 does not meet the requirement",
        ),
        Example(
            "Exception: sgl-kernel is installed with version 0.1.0, which is less than the minimum required version "
            "0.2.8.",
            expect="The installed sgl-kernel 0.1.0 does not meet the requirement",
        ),
        Example(
            "RuntimeError: flashinfer-cubin version (0.5.3) does not match flashinfer version (0.6.1).",
            expect="The installed flashinfer-cubin 0.5.3 does not meet the requirement",
        ),
        Example(
            "ImportError: Numba needs NumPy 2.2 or less. Got NumPy 2.3.",
            expect="The installed NumPy does not meet the requirement numpy<2.3",
        ),
        Example(
            "ImportError: cannot import name 'Gemma3Config' from 'transformers' "
            "(/v/site-packages/transformers/__init__.py)",
            expect="has no transformers.Gemma3Config",
        ),
        Example(
            "AttributeError: module 'torch.library' has no attribute 'register_fake'",
            expect="The installed torch is not the version that the code expects",
        ),
        Example(
            "ModuleNotFoundError: No module named 'transformers.models.qwen3'",
            expect="has no transformers.models.qwen3",
        ),
        Example("vllm==0.9.1\ntransformers==4.53.2\n", expect=None),
        Example("vllm==0.10.0\ntransformers==4.55.0\n", expect=None),
    ],
    sources=[
        "https://github.com/vllm-project/vllm/pull/29686",
        "https://github.com/HabanaAI/vllm-fork/pull/1663",
        "https://github.com/ai-dynamo/dynamo/pull/2379",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    if problem := _known(subject) or _refused(subject) or _skewed(subject):
        yield problem


def _known(subject: Subject) -> Problem | None:
    seen = stopped_by(subject, KNOWN_CLASH)
    for clash in [BY_WORDING[seen[0].details["clash"]]] if seen else CLASHES:
        installed = package(subject, clash.package)
        victim = package(subject, clash.victim[0]) if clash.victim else None
        bad = installed and clash.works.covers(Span.of(installed.version)) is False
        foretold = bad and victim and clash.victim and clash.victim[1].covers(Span.of(victim.version))
        if seen or (foretold and packages_decide(subject)):
            name = f"{clash.package} {installed.version}" if installed and bad else f"The installed {clash.package}"
            pin = f'it with pip install "{clash.pin}"'
            return error(
                certainty=CERTAIN if seen else LIKELY,
                title=f"{name} is too "
                f"{f'new for {subject.runtime}' if clash.too_new else 'old for this model or code'}",
                explanation=f"{clash.package} {clash.change}, so the two versions are incompatible.",
                fix=f"{'Downgrade' if clash.too_new else 'Upgrade'} {pin}, or upgrade the runtime.",
                evidence=[*seen, *(each.evidence for each in (installed, victim) if each)],
            )
    return None


def _refused(subject: Subject) -> Problem | None:
    if not (seen := stopped_by(subject, VERSION_REFUSED)):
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
    return error(
        title=f"The installed {found} does not meet the requirement {wanted}",
        explanation="The version is checked on import. One of the packages was upgraded or downgraded without the "
        "other.",
        fix=f'Run pip install "{wanted}".',
        evidence=seen,
    )


def _skewed(subject: Subject) -> Problem | None:
    found = stopped_by(subject, NAME_MISSING, EnvSign.MODULE_MISSING)
    seen = [each for each in found if "attribute" in each.details or "." in each.details["python_module"]]
    if not (seen := [each for each in seen if not shadowed(each)]):
        return None
    module, attribute = seen[0].details["python_module"], seen[0].details.get("attribute")
    name, own = distribution(module), is_runtime(module.partition(".")[0])
    installed = package(subject, name)
    return error(
        certainty=LIKELY,
        title=f"The installed {name}{f' {installed.version}' if installed else ''} is not the version that the code "
        f"expects: it has no {f'{module}.{attribute}' if attribute else module}",
        explanation="That name was added, moved or removed in another release, so the two are mismatched.",
        fix=f"Take the script, example or plugin from the git tag of the installed {name} version, or install the "
        f"{name} version that it was written for. If the import is the runtime's own, reinstall it in a fresh "
        "environment."
        if own
        else (
            f"Install the {name} version that the runtime or the model's code pins (pip check lists conflicts): "
            "upgrade it if the name is new, and downgrade it if it was removed."
        ),
        evidence=[*seen, installed.evidence if installed else None],
    )
