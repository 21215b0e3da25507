"""FastDeploy's arithmetic from memory to blocks. docs/formulas.md derives it."""

from inspectors.calculators.cache_bytes import SCALE_GROUP, index_bytes
from inspectors.calculators.geometry import Unsizable, require
from inspectors.calculators.job import Job, Limit, Paging, Rounded, forced_blocks
from inspectors.facts.keys import Key
from inspectors.facts.results.budget import Pool, Step
from inspectors.facts.units import plural
from inspectors.runtimes.fastdeploy.defaults import shares_all_blocks, version

DECODE_BLOCKS = 2
"""What each request reserves for its first output."""


class FastDeployPaging(Paging):
    def __init__(self, job: Job, token: Rounded) -> None:
        if job.geometry.state:
            raise Unsizable("FastDeploy does not serve models with recurrent layers.")
        self._release = version(job.facts)
        charged = self._charged(job, token.value)
        super().__init__(job, [charged])
        if charged != token.value:
            self.notes.append(f"FastDeploy's own sum charges {charged:,} bytes for a token of this model.")
        if job.geometry.latent:
            backend = "DSA_ATTN" if job.geometry.latent.index_size else "MLA_ATTN"
            self.notes.append(f"This holds with FD_ATTENTION_BACKEND={backend}, which the model needs.")
        self.limit = forced_blocks(job) or self._cap()

    def _charged(self, job: Job, token: int) -> int:
        latent, layers = job.geometry.latent, len(job.stage_layers[0])
        if latent and self._release < (2, 3, 0):  # as if it were ordinary attention, with a KV head for each head
            (hidden,) = require(job.facts, Key.HIDDEN_SIZE)
            return 2 * 2 * layers * (hidden // job.geometry.heads) * max(job.geometry.heads // job.layout.tp, 1)
        if latent and latent.index_size:  # always packed, whatever the cache's type
            return layers * (latent.rank + latent.rank // SCALE_GROUP * 4 + 2 * latent.rope + index_bytes(latent))
        return token

    def _cap(self) -> Limit | None:
        if self._release >= (2, 7, 0):
            return None
        cap = 40_000 if self._release >= (2, 1, 0) else 20_000
        return Limit("block cap", cap, False, f"FastDeploy never takes more than {cap:,} blocks.", "its fixed cap")

    def _prefill_blocks(self, blocks: int) -> int:
        ratio = self.job.facts.number(Key.PREFILL_RATIO)
        return blocks if shares_all_blocks(self.job.facts) or ratio is None else int(blocks * min(ratio, 1))

    def concurrency(self, blocks: int, length: int, memory: int) -> float:
        """Under the old scheduler, a prompt may use only the blocks for prefill."""
        return super().concurrency(self._prefill_blocks(blocks), length, memory)

    def printed_concurrency(self, blocks: int, length: int, memory: int) -> float:
        if self._release < (2, 3, 0):
            return self.concurrency(blocks, length, memory)
        fitting = (blocks + sum(pool.size for pool in self.host_pool())) * self.block_size // length
        return min(fitting, self.job.facts.count(Key.MAX_BATCH_SIZE) or fitting)

    def holds_one(self, blocks: int, length: int, memory: int) -> bool:
        reserve = DECODE_BLOCKS if self._release >= (2, 5, 0) else 0
        return blocks > 0 and self._prefill_blocks(blocks) >= length // self.block_size + reserve

    def host_pool(self) -> list[Pool]:
        """FastDeploy sizes a host block as if there were no TP, and up to 2.4 counts only its keys."""
        if not (size := self.job.facts.count(Key.HOST_CACHE)):
            return []
        block = self.block_bytes[0] * min(self.job.layout.tp, self.job.geometry.kv_heads)
        blocks = size // (block if self._release >= (2, 5, 0) else block // 2)
        return [Pool("Host memory", blocks, "block", self.bytes(blocks))]

    def pools(self, blocks: int, memory: int) -> list[Pool]:
        prefill = self._prefill_blocks(blocks)
        parts = {"For prefill": prefill, "For decoding": blocks - prefill} if prefill != blocks else {}
        return [*(Pool(name, count, "block", self.bytes(count)) for name, count in parts.items()), *self.host_pool()]

    def last_steps(self, blocks: int) -> list[Step]:
        facts, length = self.job.facts, self.job.facts.count(Key.MAX_SEQ_LEN)
        if not shares_all_blocks(facts):
            formula, prefill = f"{blocks:,} × cache ratio {facts.get(Key.PREFILL_RATIO)}", self._prefill_blocks(blocks)
            return [Step("Blocks for prefill", formula, plural(prefill, "block"), facts.in_effect(Key.PREFILL_RATIO))]
        if self._release < (2, 3, 0) or not length:
            return []
        formula = f"min({blocks:,} × {self.block_size} ÷ {length:,}, a batch of {facts.get(Key.MAX_BATCH_SIZE)})"
        printed = f"{self.printed_concurrency(blocks, length, 0):,.0f}"
        return [
            Step("Running requests, as printed", formula, printed, facts.in_effect(Key.MAX_SEQ_LEN, Key.MAX_BATCH_SIZE))
        ]
