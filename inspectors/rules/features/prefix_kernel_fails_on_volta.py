"""vLLM's kernel for chunked and partly cached prompts does not compile for a V100.

The server starts, and serves short prompts. The kernel is compiled when the first prompt needs it.
"""

from collections.abc import Iterator

from inspectors.diagnosis.context.setup import Setup, above
from inspectors.diagnosis.examples.features import vllm
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Stage, Subject, error, rule
from inspectors.facts.fact import Fact
from inspectors.facts.keys import Key
from inspectors.facts.versions import Span

REFUSED = Message("mma -> mma layout conversion", runtime="vllm")
MAX_UNCHUNKED_LENGTH = 32768

_GPU = "GPU 0: {} (UUID: GPU-00000000-0000-0000-0000-000000000000)\n"


@rule(
    runtimes=["vllm"],
    confirmed_by=[REFUSED],
    versions=Span(since="0.5.3", before="0.9"),
    fails_at=Stage.SERVING,
    examples=[
        Example(
            _GPU.format("Tesla V100-SXM2-32GB") + vllm("--enable-prefix-caching --dtype half", "0.6.3"),
            expect="Chunked prefill or prefix caching is on",
        ),
        Example(
            _GPU.format("Tesla V100-SXM2-32GB") + vllm("--max-model-len 65536 --dtype half", "0.6.3"),
            expect="Chunked prefill or prefix caching is on",
        ),
        Example(
            'Assertion `!(srcMmaLayout && dstMmaLayout) && "Unexpected mma -> mma layout conversion"\' failed.',
            expect="Chunked prefill or prefix caching is on",
        ),
        Example(
            _GPU.format("NVIDIA A100-SXM4-80GB") + vllm("--enable-prefix-caching --dtype half", "0.6.3"), expect=None
        ),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    setup = Setup.of(subject)
    feature = setup.given("enable_prefix_caching enable_chunked_prefill") or _length_that_turns_chunking_on(setup)
    is_affected = setup.facts.number(Key.CAPABILITY) == 7.0 and setup.facts.text(Key.DTYPE) != "float32"
    gpu = setup.facts.get(Key.CAPABILITY) if is_affected else None
    if subject.confirmed or (feature and gpu):
        yield error(
            certainty=LIKELY,
            title="Chunked prefill or prefix caching is on, and its Triton kernel does not compile for a V100 (Volta) "
            "GPU",
            explanation="The process aborts at the first prompt that is chunked or partly cached. Chunked prefill "
            "turns itself on above 32,768 tokens of context.",
            fix="Pass --enable-chunked-prefill=False (later --no-enable-chunked-prefill), and remove "
            "--enable-prefix-caching. Lower --max-model-len if a whole prompt then no longer fits in memory.",
            evidence=[feature, gpu],
        )


def _length_that_turns_chunking_on(setup: Setup) -> Fact | None:
    if setup.written("enable_chunked_prefill no_enable_chunked_prefill"):
        return None
    return above(setup.fact(Key.MAX_SEQ_LEN), MAX_UNCHUNKED_LENGTH)
