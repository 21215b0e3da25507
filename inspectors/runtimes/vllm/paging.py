"""vLLM's arithmetic from memory to blocks, and to the two figures that it prints. docs/formulas.md derives it."""

import math
from collections import Counter
from collections.abc import Sequence

from inspectors.calculators.cache_bytes import layer_bytes, recurrent_layers, state_bytes, state_step
from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.job import Job, Limit, Paging, Rounded, forced_blocks
from inspectors.facts.fact import Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import Step
from inspectors.facts.units import ceil_div, format_bytes, listed, plural, round_up
from inspectors.facts.values import Mixer
from inspectors.runtimes.vllm.defaults import is_v1, version
from inspectors.runtimes.vllm.groups import STATE, Group, group_layers


class VllmPaging(Paging):
    def __init__(self, job: Job, token: Rounded) -> None:
        super().__init__(job, [token.value])
        facts = job.facts
        self._release, self._length = version(facts), facts.count(Key.MAX_SEQ_LEN)
        self._managed = is_v1(facts) and self._release >= (0, 9, 1)
        self._drafts = facts.count(Key.DRAFT_TOKENS) or 0
        self._state = state_bytes(job, self._state_dtype(), self._drafts) if is_v1(facts) else 0
        self._mode = self._state_mode()
        self._first_steps: list[Step] = []
        if self._state:
            self.state_bytes = self._state * max(recurrent_layers(job))
            self._first_steps.append(state_step(job, self._state))
            self._fit_block_to_state()
        self._grouping = group_layers(job, self.block_size, self._state, self._one_pool())
        self._groups, self.block_bytes = Counter(self._grouping.groups), self._grouping.block_bytes
        self.limit = forced_blocks(job) or self._forced_bytes()
        self._add_notes()

    def _state_dtype(self) -> str | None:
        """A config's own state type counts only for some models, in some releases."""
        facts, state = self.job.facts, self.job.geometry.state
        if own := facts.get(Key.STATE_DTYPE, Standing.CHOSEN, Standing.OBSERVED, Standing.CONFIGURED):
            return str(own)
        model, declared = facts.text(Key.MODEL_TYPE) or "", facts.text(Key.STATE_DTYPE)
        if model == "nemotron_h" and self._release >= (0, 13, 0):
            return declared or ("float32" if self._release >= (0, 20, 0) else None)
        if state and state.kind == "Kimi delta":
            return "float32"
        return declared if model.startswith("qwen3_5") and self._release >= (0, 17, 0) else None

    def _state_mode(self) -> str:
        """With prefix caching, a state is kept for `all` blocks, or only at the last boundary (`align`)."""
        state = self.job.geometry.state
        if not (state and self.job.facts.flag(Key.KV_REUSE)) or self._release < (0, 15, 0):
            return "none"
        return "all" if state.kind.startswith("Mamba") and self._release < (0, 28, 0) else "align"

    def _fit_block_to_state(self) -> None:
        job = self.job
        token = max(layer_bytes(job, layer) for stage in job.stages for layer in stage)
        if not token or job.facts.get(Key.BLOCK_SIZE, Standing.OBSERVED):
            return
        alignment = 16
        if job.geometry.latent:
            alignment = 128 if self._release >= (0, 27, 0) else 64
        if self._release >= (0, 20, 0):
            alignment = max(alignment, self.block_size)
        if self._mode == "all":
            alignment = math.lcm(alignment, job.facts.count(Key.STATE_CHUNK) or 2048)
        self.block_size = max(self.block_size, round_up(ceil_div(self._state, token), alignment))
        formula = f"the least multiple of {alignment} tokens of {token:,} bytes that holds one layer's state"
        self._first_steps.append(Step("Block size", formula, plural(self.block_size, "token")))

    def _one_pool(self) -> bool:
        """Whether windowed layers cost as much as full ones."""
        mixers = {layer.mixer for stage in self.job.stages for layer in stage}
        turned_off = self.job.facts.flag(Key.ONE_POOL)
        if turned_off and self._state and mixers - {Mixer.RECURRENT, Mixer.NONE}:
            raise Unsizable("vLLM needs its hybrid KV cache manager for a model with attention and recurrent layers.")
        chunks_unmanaged = Mixer.CHUNKED in mixers and self._release < (0, 14, 0)
        return not self._managed or (Mixer.FULL in mixers and bool(turned_off or chunks_unmanaged))

    def _forced_bytes(self) -> Limit | None:
        if not (size := self.job.facts.count(Key.FORCED_BYTES)):
            return None
        reason = f"The pool is set to {format_bytes(size)}, so the fraction does not size it."
        formula = f"{size:,} bytes ÷ {max(self.block_bytes):,}, rounded down"
        blocks = self.fit([size] * len(self.block_bytes))
        return Limit("setting", blocks, True, reason, formula, self.job.facts.in_effect(Key.FORCED_BYTES))

    def _add_notes(self) -> None:
        facts = self.job.facts
        if self.job.geometry.latent and not facts.stated(Key.BLOCK_SIZE):
            self.notes.append("The GPU's MLA kernel may choose another block size. That barely changes the tokens.")
        if self._grouping.page and len(self._groups) > 1:
            self.notes.append("This model has several kinds of layer, so its tokens are not blocks × block size.")
        windowed = any(group.layer.window for group in self._groups)
        if windowed and not facts.stated(Key.MAX_BATCHED_TOKENS) and Key.TOTAL_MEMORY not in facts:
            self.notes.append("Concurrency depends on the max batched tokens, whose default depends on the GPU.")

    def _in_flight(self) -> int:
        """The tokens that can be scheduled and not yet computed. Asynchronous scheduling adds a batch."""
        facts, pp, batches = self.job.facts, self.job.layout.pp, 1
        if self._release >= (0, 26, 0):
            batches = pp if facts.flag(Key.OVERLAP) is False else pp + 1
        return batches * (facts.count(Key.MAX_BATCHED_TOKENS) or 2048)

    def _group_blocks(self, group: Group, length: int) -> int:
        """The largest number of the group's blocks that one request of this length holds."""
        layer, size, state = group.layer, group.block_size, self.job.geometry.state
        if layer.mixer is Mixer.SLIDING:
            return ceil_div(min(layer.window - 1 + self._in_flight(), length), size) + 1
        if layer.mixer is Mixer.CHUNKED:
            return ceil_div(min(layer.window + self._in_flight(), length), size)
        if layer != STATE or not state:
            return ceil_div(ceil_div(length, self.job.layout.token_split), size)
        if self._mode == "all":
            return ceil_div(length, size)
        if self._mode != "align":
            return 1 + self._drafts
        checkpoints_from = {"Mamba-2": (0, 31, 0), "gated delta": (0, 35, 0), "Kimi delta": (0, 35, 0)}.get(state.kind)
        has_checkpoint = checkpoints_from is not None and self._release >= checkpoints_from
        return self._drafts + (3 if has_checkpoint else 2)

    def _request_blocks(self, length: int) -> int:
        return sum(count * self._group_blocks(group, length) for group, count in self._groups.items())

    def concurrency(self, blocks: int, length: int, memory: int) -> float:
        return blocks / self._request_blocks(length) if self._managed else blocks * self.block_size / length

    def holds_one(self, blocks: int, length: int, memory: int) -> bool:
        """Block 0 is never handed out, and from 0.29 the check at start-up knows that."""
        usable = blocks - 1 if self._release >= (0, 29, 0) else blocks
        return self.concurrency(usable, length, memory) >= 1

    def _smallest_block(self) -> int:
        return min(group.block_size for group in self._groups) * self.job.layout.token_split

    def tokens(self, blocks: int) -> int | None:
        if self._release < (0, 21, 0):
            return blocks // self._groups.total() * self._smallest_block()
        if self._length:
            return int(self.concurrency(blocks, self._length, 0) * self._length)
        return None if self._grouping.page else blocks * self._smallest_block()

    def blocks_of(self, tokens: int) -> int | None:
        if self._release >= (0, 21, 0) and self._length:
            return ceil_div(tokens * self._request_blocks(self._length), self._length)
        return ceil_div(tokens, self._smallest_block()) * self._groups.total() if self.tokens(1) is not None else None

    def steps(self, memory: Sequence[int]) -> list[Step]:
        page, block = self._grouping.page, self.block_bytes[self.tightest(memory)]
        if not page:
            steps = super().steps(memory) if not self._state else [self.division(memory)]
            return [*self._first_steps, *steps]
        layers: Counter[str] = Counter()
        for group in self._grouping.groups:
            layers[group.layer.mixer.label] += group.layers
        kinds = listed([f"{count} {kind}" for kind, count in layers.items()])
        groups = f"{plural(self._groups.total(), 'group')} of up to {max(group.layers for group in self._groups)}"
        formula = f"{plural(block // page, 'layer')} of a group × a page of {page:,} bytes"
        return [
            *self._first_steps,
            Step("Layer groups", f"{kinds} layers", groups, self.job.facts.in_effect(Key.MIXERS)),
            Step("Bytes per block", formula, f"{block:,} bytes", self.job.facts.in_effect(Key.BLOCK_SIZE)),
            self.division(memory),
        ]

    def last_steps(self, blocks: int) -> list[Step]:
        length, facts = self._length, self.job.facts
        if not length or not self._managed or not blocks:
            return []
        shares = Counter(
            (group.layer.mixer.label, self._group_blocks(group, length)) for group in self._grouping.groups
        )
        each = " + ".join(f"{count} × {size:,} ({kind})" for (kind, size), count in shares.items())
        each = each if self._grouping.page else f"{length:,} tokens at {self._smallest_block()} a block"
        windowed = [Key.MAX_BATCHED_TOKENS] if any(group.layer.window for group in self._groups) else []
        request, concurrency = self._request_blocks(length), self.concurrency(blocks, length, 0)
        printed = f"{blocks:,} ÷ {plural(self._groups.total(), 'group')} × {self._smallest_block()}"
        printed = f"{concurrency:,.2f} × {length:,}" if self._release >= (0, 21, 0) else printed
        return [
            Step("Blocks for one request", each, plural(request, "block"), facts.in_effect(Key.MAX_SEQ_LEN, *windowed)),
            Step("Maximum concurrency", f"{blocks:,} ÷ {request:,}", f"{concurrency:,.2f}×"),
            Step("KV cache size, as printed", printed, plural(self.tokens(blocks) or 0, "token")),
        ]
