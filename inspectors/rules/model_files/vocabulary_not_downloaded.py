"""The tokenizer of gpt-oss cannot download its vocabulary.

The Harmony library fetches it from OpenAI's storage when the server starts. It is not among the model's files, so a
machine with no internet access fails even with the whole model at hand.
"""

from collections.abc import Iterator

from inspectors.diagnosis.rule import CERTAIN, ERROR, Alarm, Scope, Subject, rule
from inspectors.facts.topics.model_files import FileSign


@rule(
    Scope.DEPLOYMENT,
    fires=[
        "openai_harmony.HarmonyError: error downloading or loading vocab file: failed to download or load vocab file"
    ],
    silent=["vllm serve openai/gpt-oss-20b --port 8000"],
)
def check(subject: Subject) -> Iterator[Alarm]:
    subject = subject.with_only_engine()
    if seen := subject.symptoms(FileSign.VOCABULARY_DOWNLOAD_FAILED):
        yield Alarm(
            ERROR,
            CERTAIN,
            "Harmony cannot download its tiktoken vocabulary file, which is not among the model's files",
            "It is fetched from the internet at start-up, and this machine is offline or behind a proxy.",
            "Download o200k_base.tiktoken and cl100k_base.tiktoken elsewhere, mount their folder, and set "
            "TIKTOKEN_ENCODINGS_BASE to it.",
            seen,
        )
