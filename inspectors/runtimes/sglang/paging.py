"""SGLang's arithmetic from memory to tokens. docs/formulas.md derives it."""

from collections.abc import Sequence

from inspectors.calculators.cache_bytes import (
    index_bytes,
    layer_bytes,
    recurrent_layers,
    stage_bytes,
    state_bytes,
    state_step,
)
from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.job import Job, Limit, Paging, Rounded
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import Pool, Step
from inspectors.facts.units import format_bytes, plural
from inspectors.facts.values import Mixer
from inspectors.runtimes.sglang.defaults import version

_WINDOW_POOL_SINCE = {
    (0, 5, 7): ("mimo_v2",),
    (0, 5, 8): ("llama4", "gpt_oss", "step3p", "gemma4", "laguna", "mellum"),
}
"""From 0.5.7 up to 1.0, only these models have a separate pool for their windowed layers."""
_EXTRA_BUFFER_SINCE = {"gated delta": (0, 5, 14), "Mamba-2": (0, 5, 14), "Kimi delta": (0, 5, 16)}


def _has_window_pool(job: Job) -> bool:
    facts, release = job.facts, version(job.facts)
    mixers, model = {layer.mixer for layer in job.geometry.layers}, facts.text(Key.MODEL_TYPE) or ""
    if facts.flag(Key.ONE_POOL) or Mixer.FULL not in mixers or not mixers & {Mixer.SLIDING, Mixer.CHUNKED}:
        return False
    if release >= (1, 0, 0):
        on_fa3 = int(facts.number(Key.CAPABILITY) or 9) == 9
        return not (model.startswith("gemma3n") or (model.startswith("gemma3") and on_fa3))
    if model.startswith("gpt_oss") and release < (0, 5, 10) and int(facts.number(Key.CAPABILITY) or 9) == 10:
        return False  # its attention backend there has no window pool yet
    if release >= (0, 5, 7):
        return any(release >= since and model.startswith(names) for since, names in _WINDOW_POOL_SINCE.items())
    refused = ("llama4", "gpt_oss", "gemma2", "gemma3", "olmo") if release >= (0, 5, 0) else ("llama4",)
    return release >= (0, 4, 10) and not model.startswith(refused)


def _slots_for_a_request(job: Job) -> int:
    """The radix cache also keeps states that are being reused, and the overlap scheduler tracks two more."""
    facts = job.facts
    if not facts.flag(Key.KV_REUSE):
        return 1
    since = _EXTRA_BUFFER_SINCE.get(facts.text(Key.STATE_KIND) or "")
    overlaps = facts.flag(Key.OVERLAP) is not False and job.layout.pp == 1
    return 5 if since and version(facts) >= since and overlaps else 3


class SglangPaging(Paging):
    """A block is a page. The count is that of the full-attention pool, and a window pool has a share of its tokens."""

    def __init__(self, job: Job, token: Rounded) -> None:
        facts, latent = job.facts, job.geometry.latent
        self._full, self._sliding, self._ratio = stage_bytes(job), [0] * job.layout.pp, 0.0
        if not any(self._full):
            raise Unsizable("Servescope does not size SGLang's pools for a model with no attention layer.")
        if _has_window_pool(job):
            self._ratio = facts.number(Key.WINDOW_RATIO) or 0.8
            self._sliding = [sum(n * layer_bytes(job, x) for x, n in stage.items() if x.window) for stage in job.stages]
            self._full = [total - sliding for total, sliding in zip(self._full, self._sliding, strict=True)]
        self._cells = [full + self._ratio * sliding for full, sliding in zip(self._full, self._sliding, strict=True)]
        super().__init__(job, [max(round(cell), 1) if cell else 0 for cell in self._cells])
        # A printed size is that of the attention pools alone, as allocated.
        self._allocated = Key.KV_BUDGET in facts
        if (
            latent
            and latent.index_size
            and job.kv_dtype == "fp8"
            and version(facts) < (0, 5, 17)
            and not self._allocated
        ):
            self._cells = [(latent.rank + latent.rope + index_bytes(latent)) * n for n in job.layout.stages]
        self._layer_state = state_bytes(job, facts.text(Key.STATE_DTYPE))
        self.state_bytes = self._layer_state * max(recurrent_layers(job)) or None
        if cap := facts.count(Key.MAX_KV_TOKENS):
            reason, inputs = f"The cap of {cap:,} tokens sets the pool.", facts.in_effect(Key.MAX_KV_TOKENS)
            self.limit = Limit(
                "token cap", cap // self.block_size, False, reason, f"{cap:,} ÷ {self.block_size}", inputs
            )
        if facts.stated(Key.TOTAL_MEMORY) and Key.FREE_MEMORY not in facts:
            self.notes.append(
                'The memory is taken as SGLang prints it at "Load weight begin". That is 0.5 to 2.5 GiB below the '
                "GPU's total; name the GPU to have it estimated."
            )

    def _fixed_slots(self) -> int | None:
        facts, groups = self.job.facts, self.job.layout.attention_dp
        slots = facts.count(Key.STATE_SLOTS)
        if not slots and facts.flag(Key.KV_REUSE) is False:
            slots = facts.count(Key.MAX_BATCH_SIZE) or (512 if version(facts) < (0, 5, 9) else None)
        return max(slots // groups, 1) if slots else None

    def _slots(self, memory: int) -> int:
        if not self.state_bytes:
            return 0
        ratio = self.job.facts.number(Key.STATE_RATIO) or 0.9
        share = memory * ratio if self._allocated else memory * ratio / (1 + ratio)
        return self._fixed_slots() or max(int(share // self.state_bytes) - self._padding, 0)

    @property
    def _padding(self) -> int:
        """From 0.5.17 one more slot is allocated than can be used."""
        return 1 if version(self.job.facts) >= (0, 5, 17) else 0

    def _for_attention(self, memory: int) -> int:
        if self._allocated or not self.state_bytes:
            return memory
        return max(memory - (self._slots(memory) + self._padding) * self.state_bytes, 0)

    def _fitting(self, memory: Sequence[int]) -> int:
        return min(
            int(self._for_attention(size) // cell) for size, cell in zip(memory, self._cells, strict=True) if cell
        )

    def fit(self, memory: Sequence[int], side: int = 0) -> int:
        return self._fitting(memory) // self.block_size

    def _window_tokens(self, blocks: int) -> int:
        return int(blocks * self.block_size * self._ratio) // self.block_size * self.block_size

    def bytes(self, blocks: int) -> int:
        tokens, window = blocks * self.block_size, self._window_tokens(blocks)
        return max(tokens * full + window * sliding for full, sliding in zip(self._full, self._sliding, strict=True))

    def needs(self, blocks: int) -> int:
        size = self.bytes(blocks)
        if self._allocated or not self.state_bytes:
            return size
        if slots := self._fixed_slots():
            return size + slots * self.state_bytes
        return size + round(size * (self.job.facts.number(Key.STATE_RATIO) or 0.9))

    def blocks_of(self, tokens: int) -> int | None:
        return tokens // self.block_size

    def concurrency(self, blocks: int, length: int, memory: int) -> float:
        """SGLang prints no such figure. This is how many such sequences the tightest of its pools holds."""
        counts = [super().concurrency(blocks, length, memory)]
        if self._ratio:
            window = max(layer.window for layer in self.job.geometry.layers)
            counts.append(self._window_tokens(blocks) / min(length, window + self.block_size))
        if self.state_bytes:
            counts.append(self._slots(memory) // _slots_for_a_request(self.job))
        return min(counts)

    def pools(self, blocks: int, memory: int) -> list[Pool]:
        tokens, window, slots = blocks * self.block_size, self._window_tokens(blocks), self._slots(memory)
        others = []
        if self._ratio:
            others.append(Pool("Windowed layers", window, "token", window * max(self._sliding)))
        if self.state_bytes:
            others.append(Pool("Recurrent state", slots, "slot", slots * self.state_bytes))
        return [Pool("Full attention", tokens, "token", tokens * max(self._full)), *others] if others else []

    def steps(self, memory: Sequence[int]) -> list[Step]:
        facts, stage, steps = self.job.facts, self.tightest(memory), []
        size, cell = self._for_attention(memory[stage]), self._cells[stage]
        if self.state_bytes:
            steps.append(state_step(self.job, self._layer_state))
        if self.state_bytes and not self._allocated:
            formula = f"{format_bytes(memory[stage])} − {plural(self._slots(memory[stage]), 'state slot')}"
            inputs = facts.in_effect(Key.STATE_SLOTS) or facts.in_effect(Key.STATE_RATIO)
            steps.append(Step("Memory for attention", formula, format_bytes(size), inputs))
        if self._ratio:
            formula = (
                f"{self._full[stage]:,} in full layers + {self._ratio:g} × {self._sliding[stage]:,} in windowed ones"
            )
            steps.append(
                Step("Charged for one token", formula, f"{cell:,.0f} bytes", facts.in_effect(Key.WINDOW_RATIO))
            )
        tokens, page = self._fitting(memory), plural(self.block_size, "token")
        return [
            *steps,
            Step(
                "Tokens that fit",
                f"{size:,} bytes ÷ {cell:,.0f}, rounded down",
                plural(tokens, "token"),
                facts.in_effect(Key.KV_BUDGET),
            ),
            Step(
                "Blocks",
                f"{tokens:,} ÷ a page of {page}, rounded down",
                plural(self.fit(memory), "block"),
                facts.in_effect(Key.BLOCK_SIZE),
            ),
        ]
