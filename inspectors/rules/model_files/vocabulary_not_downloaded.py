"""The tokenizer of gpt-oss cannot download its vocabulary.

The Harmony library fetches it from OpenAI's storage when the server starts. It is not among the model's files, so a
machine with no internet access fails even with the whole model at hand.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule

VOCABULARY_DOWNLOAD_FAILED = Message(Wording("error downloading or loading vocab file", generic=True))


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            "openai_harmony.HarmonyError: error downloading or loading vocab file: failed to download or load vocab "
            "file",
            expect="Harmony cannot download its tiktoken vocabulary file",
        ),
        Example("vllm serve openai/gpt-oss-20b --port 8000", expect=None),
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    subject = subject.with_only_engine()
    if seen := subject.symptoms(VOCABULARY_DOWNLOAD_FAILED):
        yield error(
            title="Harmony cannot download its tiktoken vocabulary file, which is not among the model's files",
            explanation="It is fetched from the internet at start-up, and this machine is offline or behind a proxy.",
            fix="Download o200k_base.tiktoken and cl100k_base.tiktoken elsewhere, mount their folder, and set "
            "TIKTOKEN_ENCODINGS_BASE to it.",
            evidence=seen,
        )
