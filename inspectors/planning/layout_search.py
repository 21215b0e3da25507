"""Finds the layouts that hold a workload, and orders them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from inspectors.calculators.budgeting import kv_budget
from inspectors.calculators.geometry import Unsizable
from inspectors.calculators.job import Job, Sizes
from inspectors.calculators.layout import LAYOUT_KEYS
from inspectors.calculators.layout_checks import layout_problem
from inspectors.calculators.weights import fullest_weights
from inspectors.deployments.calculations import job_for, with_defaults
from inspectors.facts.fact import Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import KvBudget
from inspectors.facts.units import ceil_div, divisors
from inspectors.planning.layouts import laid_out, server_layouts, without_layout
from inspectors.runtimes.launching import GPUS_IN_A_NODE

FP8_CAPABILITY = 8.9
MAX_STAGES = 8
MAX_TP = 16


class Workload(NamedTuple):
    runtime: str
    facts: Facts
    """The model, the GPU and the user's other settings, without defaults."""
    gpus: int
    length: int
    sequences: int
    """At once and at full length, over all the GPUs."""


class Trial(NamedTuple):
    job: Job
    budget: KvBudget
    replicas: int
    needed: int
    """Sequences in each KV pool."""
    lossy: bool
    """It needs an FP8 KV cache."""

    @property
    def pools(self) -> int:
        return self.replicas * self.job.layout.pools

    @property
    def fits(self) -> bool:
        budget = self.budget
        has_room = not budget.spare_range or sum(budget.spare_range) >= 0
        return has_room and budget.longest_sequence is None and (budget.sequences_that_fit or 0) >= self.needed

    @property
    def surely_fits(self) -> bool:
        """Even at the bad end of the estimate."""
        spare, counts = self.budget.spare_range or (0, 0), self.budget.concurrency_range or (0, 0)
        return counts[0] >= self.needed and (spare[0] >= 0 or self.budget.uncapped_blocks is None)

    def rank(self, gpus: int) -> tuple[float, ...]:
        """Small servers need the least communication, so they come first among those that are safe."""
        layout = self.job.layout
        return (
            not self.surely_fits,
            self.lossy,
            layout.attention_tp > GPUS_IN_A_NODE,
            gpus - self.replicas * layout.gpus,
            layout.gpus,
            layout.pp,
            -round((self.budget.sequences_that_fit or 0) * self.pools, 1),
            (layout.ep > 1) != (layout.pools > 1),  # experts are placed whole where requests are split too
        )


class Search:
    """Raises Unsizable when the model cannot be sized at all."""

    def __init__(self, workload: Workload) -> None:
        self.workload, self.tried = workload, 0
        self.problems: list[str] = []
        """Why layouts could not be sized, other than for lack of memory."""
        self.nearest: Trial | None = None
        self._pinned = {key: own.value for key in LAYOUT_KEYS if (own := workload.facts.get(key, Standing.CHOSEN))}
        self._facts = without_layout(workload.facts)
        self._whole = job_for(workload.runtime, with_defaults(self._facts, workload.runtime))
        self.weights = fullest_weights(self._whole)
        self.memory = self._whole.facts.count(Key.TOTAL_MEMORY) or 0
        if not self.memory:
            raise Unsizable("A plan needs the GPU: give --gpu or --gpu-memory.")

    def _layouts(self) -> Iterator[Sizes]:
        gpus = self.workload.gpus
        for size in sorted({*divisors(gpus), *(2**power for power in range(gpus.bit_length()))}):
            if self.weights / size >= self.memory:
                continue
            for sizes in server_layouts(self.workload.runtime, self._whole.facts, size):
                is_wanted = self._has_pinned_sizes(sizes) if self._pinned else _is_usual(sizes, size)
                if is_wanted:
                    yield sizes

    def _has_pinned_sizes(self, sizes: Sizes) -> bool:
        return all(sizes.get(key, 1) == value for key, value in self._pinned.items() if not isinstance(value, bool))

    def _may_quantise_cache(self) -> bool:
        facts, sizing = self._whole.facts, self._whole.sizing
        free = not facts.get(Key.KV_DTYPE, Standing.CHOSEN) and self._whole.kv_dtype not in ("fp8", "int8", "nvfp4")
        able = (facts.number(Key.CAPABILITY) or FP8_CAPABILITY) >= FP8_CAPABILITY and "fp8" in sizing.kv_dtypes(facts)
        return free and able and sizing.turns_on_fp8(facts)

    def _try(self, sizes: Sizes, more: Mapping[Key, object]) -> Trial | None:
        workload, sizing = self.workload, self._whole.sizing
        groups = sizes.get(Key.ATTENTION_DP, 1)
        replicas = workload.gpus // (sizes[Key.TP] * sizes[Key.PP] * sizes[Key.DP])
        needed = ceil_div(workload.sequences, replicas * sizes[Key.DP] * groups)
        if needed > (max_batch := sizing.batch_size_limit(self._whole.facts) or needed):
            self.problems.append(f"One server of this runtime takes at most {max_batch} sequences")
            return None
        limits = {
            Key.MAX_SEQ_LEN: workload.length,
            Key.MAX_BATCH_SIZE: needed * (groups if sizing.batch_spans_pools else 1),
        }
        job = laid_out(workload.runtime, self._facts, {**sizes, **limits, **more})
        if (job.facts.count(Key.MAX_BATCHED_TOKENS) or needed) < needed:
            if job.facts.stated(Key.MAX_BATCHED_TOKENS):
                limit = job.facts.count(Key.MAX_BATCHED_TOKENS)
                self.problems.append(f"Max batched tokens is {limit:,}, which is too few for {needed:,} sequences")
                return None
            job = laid_out(workload.runtime, self._facts, {**sizes, **limits, **more, Key.MAX_BATCHED_TOKENS: needed})
        if problem := layout_problem(job):
            self.problems.append(problem.text)
            return None
        budget = kv_budget(job, brief=True)
        if budget.blocks is None:
            self.problems.append(budget.reason.removesuffix("."))
            return None
        return Trial(job, budget, replicas, needed, bool(more))

    def fitting(self) -> Iterator[Trial]:
        """A layout is tried with an FP8 cache only where it needs one."""
        caches: list[dict[Key, object]] = [{}, {Key.KV_DTYPE: "fp8"}] if self._may_quantise_cache() else [{}]
        for sizes in self._layouts():
            self.tried += 1
            for more in caches:
                if not (trial := self._try(sizes, more)):
                    break
                if not self.nearest or _capacity(trial) > _capacity(self.nearest):
                    self.nearest = trial
                if trial.fits:
                    yield trial
                if (trial.fits and trial.surely_fits) or not trial.budget.blocks:
                    break


def _capacity(trial: Trial) -> tuple[float, int]:
    spare = sum(trial.budget.spare_range or ())
    sequences = (trial.budget.sequences_that_fit or 0) * trial.pools if spare >= 0 else 0
    return sequences, trial.budget.free_bytes or 0


def _is_usual(sizes: Sizes, gpus: int) -> bool:
    """Leaves out valid layouts that nobody runs, such as 32 pipeline stages or attention split over 4 nodes."""
    attention_tp, dp, pp = sizes[Key.TP] // sizes.get(Key.ATTENTION_DP, 1), sizes[Key.DP], sizes[Key.PP]
    spreads_experts = sizes.get(Key.EP, 1) > 1
    stages_fit = pp <= max(MAX_STAGES, gpus // GPUS_IN_A_NODE)
    return attention_tp <= MAX_TP and stages_fit and (dp == 1 or (spreads_experts and pp == 1))
