"""An engine together with the parameters that Triton's backend runs it with."""

from functools import cached_property

from inspectors.diagnosis.context.setup import Setup, among, is_on
from inspectors.facts.fact import Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.served import ServedModel
from inspectors.facts.settings import Origin, Setting
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.features import Item, Quoted
from inspectors.runtimes.triton.parameters import READ_IN, TEMPLATE_NAMES

POLICIES = "guaranteed_no_evict max_utilization"
MODES = "auto top_k top_p top_k_top_p beam_search medusa redrafter lookahead eagle"


class Backend(Setup):
    @cached_property
    def entries(self) -> dict[str, Setting]:
        """The LLM's parameters as its config.pbtxt has them, unfilled ones included."""
        others = {model.name for model in self.deployment.models if not model.serves_llm}
        found = self.settings.of(Origin.PARAMETER)
        return {each.name: each for each in found if each.model is None or each.model not in others}

    @cached_property
    def parameters(self) -> dict[str, Setting]:
        """Those with a value, from the file or from a call of fill_template.py."""
        filled = {}
        model = self.engine.name if self.engine else None
        for fill in self.deployment.symptoms:
            if fill.sign is Sign.PLACEHOLDER_FILLED and fill.details["model"] == (model or "tensorrt_llm"):
                spelling, _, value = fill.evidence.text.partition(":")
                name = TEMPLATE_NAMES.get(spelling, spelling)
                if name in READ_IN and (name in self.entries or not self.config):
                    filled[name] = Setting(Origin.PARAMETER, name, spelling, value.replace("\\,", ","), fill.evidence)
        given = (*filled.values(), *self.entries.values())
        return {each.name: each for each in given if each.value and not each.unresolved}

    def parameter(self, name: str) -> Setting | None:
        return self.parameters.get(name)

    @property
    def config(self) -> Fact | None:
        """The LLM's config.pbtxt, if all of it is at hand."""
        files = self.facts.all(Key.SETTINGS_FILE) if self.entries else []
        return next((fact for fact in files if fact.value == next(iter(self.entries.values())).evidence.source), None)

    def unset(self, name: str) -> Item | None:
        """Evidence that a parameter has its default. A fill from a variable may still set it."""
        fills = (each.evidence.text for each in self.deployment.symptoms if each.sign is Sign.PLACEHOLDER_FILLED)
        if not self.config or name in self.parameters or any(text.startswith(f"{name}:$") for text in fills):
            return None
        return self.entries.get(name) or Quoted("", self.config.evidence)

    @property
    def python(self) -> Item | None:
        """The backend's Python variant, which is stricter about values."""
        return among(self.facts.get(Key.LLM_BACKEND), "python")

    @property
    def native(self) -> Item | None:
        return among(self.facts.get(Key.LLM_BACKEND), "tensorrtllm")

    @property
    def beams(self) -> Item | None:
        """The server's beam width."""
        if fact := self.facts.get(Key.MAX_BEAM_WIDTH, Standing.OBSERVED, Standing.CONFIGURED):
            return fact
        return Quoted("1", unset.evidence) if (unset := self.unset("max_beam_width")) else None

    @property
    def built_beams(self) -> Item | None:
        if fact := self.facts.get(Key.MAX_BEAM_WIDTH, Standing.BUILT):
            return fact
        default = self.not_built("max_beam_width")
        return Quoted("1", default.evidence) if default else self.built("max_beam_width")

    @property
    def decodes_an_encoder(self) -> Item | None:
        return among(self.facts.stated(Key.ARCHITECTURE), "decodermodel") or is_on(self.built("cross_attention"))

    def architecture(self, *words: str) -> Item | None:
        fact = self.facts.stated(Key.ARCHITECTURE)
        return fact if any(word in str(fact).lower() for word in words) else None

    @property
    def model(self) -> ServedModel | None:
        return next(
            (each for each in self.deployment.models if each.serves_llm and each.name == self.engine.name), None
        )

    @property
    def decoupled(self) -> Item | None:
        model = self.model
        return Quoted("true", model.decoupled_evidence or model.evidence) if model and model.decoupled else None

    def beside(self, name: str) -> list[Setting]:
        """A parameter that has a value, in each of the repository's other models."""
        others = {model.name for model in self.deployment.models if not model.serves_llm}
        found = self.deployment.settings.all(name, Origin.PARAMETER)
        return [each for each in found if each.model in others and each.value and not each.unresolved]

    @property
    def target_name(self) -> str:
        """The LLM that the BLS model calls."""
        return next((each.text for each in self.beside("tensorrt_llm_model_name")), "tensorrt_llm")
