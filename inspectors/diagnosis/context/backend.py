"""A TensorRT-LLM engine together with the parameters that Triton's backend runs it with."""

from functools import cached_property

from inspectors.diagnosis.context.setup import Item, Setup, among, is_on
from inspectors.facts.fact import Fact, Standing
from inspectors.facts.keys import Key
from inspectors.facts.served import ServedModel
from inspectors.facts.settings import Origin, Quoted, Setting
from inspectors.facts.topics.repository import TemplateFill
from inspectors.runtimes.triton.parameters import READ_IN, TEMPLATE_NAMES

POLICIES = "guaranteed_no_evict max_utilization"
MODES = "auto top_k top_p top_k_top_p beam_search medusa redrafter lookahead eagle"


def ids_by_instance(parameter: Setting | None) -> list[list[str]]:
    """In `gpu_device_ids` and `participant_ids`, commas separate ranks and semicolons separate instances."""
    if not parameter:
        return []
    return [group.replace(",", " ").split() for group in parameter.text.split(";") if group.strip()]


class Backend(Setup):
    @property
    def name(self) -> str | None:
        """The LLM's name in the model repository."""
        return self.engine.name if self.engine else None

    @cached_property
    def fills(self) -> list[TemplateFill]:
        """The `name:value` items given to fill_template.py, for any model."""
        return self.deployment.records_of(TemplateFill)

    @cached_property
    def _other_models(self) -> set[str]:
        return {model.name for model in self.deployment.models if model.name and not model.serves_llm}

    @cached_property
    def entries(self) -> dict[str, Setting]:
        """The LLM's parameters as its config.pbtxt has them, unfilled ones included."""
        return {each.name: each for each in self.settings.of(Origin.PARAMETER) if each.model not in self._other_models}

    @cached_property
    def parameters(self) -> dict[str, Setting]:
        """The parameters that have a value, from the file or from a call of fill_template.py."""
        filled = {}
        for fill in self.fills:
            if fill.model == (self.name or "tensorrt_llm"):
                name = TEMPLATE_NAMES.get(fill.name, fill.name)
                if name in READ_IN and (name in self.entries or not self.config):
                    filled[name] = Setting(Origin.PARAMETER, name, fill.name, fill.value, fill.evidence)
        given = (*filled.values(), *self.entries.values())
        return {each.name: each for each in given if each.value and not each.unresolved}

    def parameter(self, name: str) -> Setting | None:
        return self.parameters.get(name)

    @property
    def config(self) -> Fact | None:
        """The LLM's config.pbtxt, if the whole file is among the inputs."""
        if not self.entries:
            return None
        source = next(iter(self.entries.values())).evidence.source
        return next((fact for fact in self.facts.all(Key.SETTINGS_FILE) if fact.value == source), None)

    def unset(self, name: str) -> Item | None:
        """Evidence that a parameter has its default. A fill from a variable may still set it."""
        is_filled_from_variable = any(fill.name == name and fill.value.startswith("$") for fill in self.fills)
        if not self.config or name in self.parameters or is_filled_from_variable:
            return None
        return self.entries.get(name) or Quoted("", self.config.evidence)

    @property
    def python(self) -> Fact | None:
        """Evidence that the backend's Python variant is used, which is stricter about values."""
        return among(self.facts.get(Key.LLM_BACKEND), "python")

    @property
    def native(self) -> Fact | None:
        """Evidence that the C++ backend is used."""
        return among(self.facts.get(Key.LLM_BACKEND), "tensorrtllm")

    @property
    def beams(self) -> Item | None:
        """The server's beam width."""
        if fact := self.facts.get(Key.MAX_BEAM_WIDTH, Standing.OBSERVED, Standing.CONFIGURED):
            return fact
        unset = self.unset("max_beam_width")
        return Quoted("1", unset.evidence) if unset else None

    @property
    def built_beams(self) -> Item | None:
        """The beam width that the engine was built for."""
        if fact := self.facts.get(Key.MAX_BEAM_WIDTH, Standing.BUILT):
            return fact
        default = self.not_built("max_beam_width")
        return Quoted("1", default.evidence) if default else self.built("max_beam_width")

    @property
    def has_encoder(self) -> Item | None:
        """Evidence that the engine is the decoder of an encoder-decoder model."""
        return among(self.facts.stated(Key.ARCHITECTURE), "decodermodel") or is_on(self.built("cross_attention"))

    def architecture(self, *words: str) -> Fact | None:
        """The model's architecture, if its name holds one of the words."""
        fact = self.facts.stated(Key.ARCHITECTURE)
        return fact if any(word in str(fact).lower() for word in words) else None

    @property
    def model(self) -> ServedModel | None:
        return next((each for each in self.deployment.models if each.serves_llm and each.name == self.name), None)

    @property
    def bls(self) -> ServedModel | None:
        """The BLS model, if it calls this engine."""
        if self.name != self.target_name:
            return None
        own_keys = self.deployment.settings.all("accumulate_tokens tensorrt_llm_model_name", Origin.PARAMETER)
        names = {"tensorrt_llm_bls", *(each.model for each in own_keys)}
        return next((model for model in self.deployment.models if model.name in names and not model.serves_llm), None)

    def in_other_models(self, name: str) -> list[Setting]:
        """A parameter that has a value, in each of the repository's models that is not an LLM."""
        found = self.deployment.settings.all(name, Origin.PARAMETER)
        return [each for each in found if each.model in self._other_models and each.value and not each.unresolved]

    @property
    def target_name(self) -> str:
        """The LLM that the BLS model calls."""
        return next((each.text for each in self.in_other_models("tensorrt_llm_model_name")), "tensorrt_llm")
