"""Edge-LLM's KV cache. Its size is fixed when the engine is built, and free memory plays no part."""

from inspectors.calculators.cache_bytes import layer_bytes, recurrent_layers, state_bytes, state_step
from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.job import Job, Limit, Paging, Rounded
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import Pool, Step
from inspectors.facts.units import ceil_div, format_bytes, plural
from inspectors.runtimes.edge_llm.defaults import PAGE, is_paged, version


class EdgePaging(Paging):
    def __init__(self, job: Job, token: Rounded) -> None:
        facts = job.facts
        if job.geometry.latent:
            raise Unsizable("Edge-LLM does not serve models with latent attention (kv_lora_rank).")
        batch, capacity = facts.count(Key.MAX_BATCH_SIZE), facts.count(Key.MAX_SEQ_LEN)
        if not batch or not capacity or not token.value:
            raise Unsizable("The inputs do not give the batch size and the capacity that the engine was built with.")
        self._batch, self._window_pages, self._window_bytes = batch, 0, 0
        self._size_window_pool(job, capacity)
        super().__init__(job, [token.value - self._window_bytes])
        self.block_size = PAGE if is_paged(facts) else capacity
        self.block_bytes = [(token.value - self._window_bytes) * self.block_size]

        state = job.geometry.state
        default_dtype = "float32" if state and state.kind == "gated delta" else "float16"
        dtype = str(facts.get(Key.STATE_DTYPE, Standing.CHOSEN, Standing.BUILT) or default_dtype)
        self._layer_state = state_bytes(job, dtype, extra_inputs=1)
        self.state_bytes = self._layer_state * recurrent_layers(job)[0] or None

        self.limit = self._built_pool(capacity)

    def _built_pool(self, capacity: int) -> Limit:
        facts, batch = self.job.facts, self._batch
        needed = batch * ceil_div(capacity, self.block_size)
        reason = f"The build reserves {capacity:,} tokens for each of {plural(batch, 'sequence')}, all at start-up."
        if is_paged(facts) and (pages := facts.count(Key.FORCED_BLOCKS)):
            if pages < needed:
                raise Unsizable(f"A pool of {pages:,} pages is refused: this batch and capacity need {needed:,}.")
            return Limit("build", pages, True, reason, "as built", facts.in_effect(Key.FORCED_BLOCKS))
        each = f"{ceil_div(capacity, PAGE):,} pages for {capacity:,} tokens" if is_paged(facts) else "one slot"
        inputs = facts.in_effect(Key.MAX_BATCH_SIZE, Key.MAX_SEQ_LEN)
        return Limit("build", needed, True, reason, f"a batch of {batch} × {each}", inputs)

    def _size_window_pool(self, job: Job, capacity: int) -> None:
        """From 0.11, Gemma 4's sliding layers have a small pool of their own, unless the cache is FP8."""
        model_type = job.facts.text(Key.MODEL_TYPE) or ""
        is_gemma = model_type.startswith("gemma4") or job.facts.get(Key.MIXERS, Standing.BUILT)
        sliding = {layer: count for layer, count in job.stages[0].items() if 0 < layer.window < capacity}
        if sliding and is_gemma and version(job.facts) >= (0, 11, 0) and job.kv_dtype != "fp8":
            self._window_bytes = sum(count * layer_bytes(job, layer) for layer, count in sliding.items())
            self._window_pages = self._batch * (2 * (ceil_div(max(layer.window for layer in sliding), PAGE) + 1) + 1)
            self.estimated = True

    @property
    def _window_pool(self) -> int:
        return self._window_pages * PAGE * self._window_bytes

    def bytes(self, blocks: int) -> int:
        return super().bytes(blocks) + self._window_pool

    def needs(self, blocks: int) -> int:
        return self.bytes(blocks) + self._batch * (self.state_bytes or 0)

    def concurrency(self, blocks: int, length: int, memory: int) -> float:
        """No sequence may pass the capacity, however short the others are."""
        fits = length <= (self.job.facts.count(Key.MAX_SEQ_LEN) or 0)
        return min(super().concurrency(blocks, length, memory), self._batch) if fits else 0

    def pools(self, blocks: int, memory: int) -> list[Pool]:
        others = []
        if self._window_pages:
            others.append(Pool("Windowed layers", self._window_pages, "block", self._window_pool))
        if self.state_bytes:
            others.append(Pool("Recurrent state", self._batch, "slot", self._batch * self.state_bytes))
        return [Pool("Attention", blocks, "block", super().bytes(blocks)), *others] if others else []

    def last_steps(self, blocks: int) -> list[Step]:
        formula = f"{blocks:,} × {self.block_size:,} tokens × {self.block_bytes[0] // self.block_size:,} bytes"
        if self._window_pool:
            formula += f" + {format_bytes(self._window_pool)} for windowed layers"
        state = [state_step(self.job, self._layer_state)] if self.state_bytes else []
        return [Step("KV cache", formula, format_bytes(self.bytes(blocks))), *state]
