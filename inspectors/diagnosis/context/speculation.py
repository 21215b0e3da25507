"""The launch settings that turn speculative decoding on, in vLLM and SGLang."""

from inspectors.diagnosis.context.setup import Setup
from inspectors.facts.settings import Setting

# Words that show, in a draft's name, that it is a prediction head or a look-up.
_HEAD_WORDS = ("eagle", "medusa", "mtp", "ngram", "suffix", "specul", "accelerator", "dflash", "dspark", "assistant")


def speculation(setup: Setup) -> Setting | None:
    """A setting that shows that it is on. For SGLang, its value is the algorithm."""
    if setup.deployment.runtime == "sglang":
        return setup.given("speculative_algorithm speculative_algo")
    return setup.given("speculative_config speculative_model speculative_config.method speculative_config.model")


def whole_draft_model(setup: Setup) -> Setting | None:
    """vLLM's draft, if it is a model of its own, and not extra heads or an n-gram look-up."""
    model = setup.given("speculative_config.model speculative_model")
    if not model:
        return None
    if method := setup.given("speculative_config.method"):
        return model if method.text.lower() == "draft_model" else None
    return None if any(word in model.text.lower() for word in _HEAD_WORDS) else model
