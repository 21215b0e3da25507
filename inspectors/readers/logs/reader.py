"""Reads a log with every runtime's signatures."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from inspectors.facts.deployment import Outcome, Run
from inspectors.facts.excerpt import Excerpt
from inspectors.facts.safe_text import shorten
from inspectors.facts.symptom import Sign, Symptom
from inspectors.facts.vocabulary import AnySign
from inspectors.formats.flatten import printed_settings
from inspectors.formats.limits import note_cut, over_limit
from inspectors.formats.log_scan import Block, Line
from inspectors.formats.prefixes import split_prefixes
from inspectors.formats.text import decode
from inspectors.readers.logs.matching import Match, SignatureTable
from inspectors.readers.logs.runs import ENGINE_MARKS, MAX_RUNS, RunTracker
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.signature import Mark, Signature

MAX_SERVICES = 64
MAX_REMEMBERED = 2000
MAX_REMEMBERED_LENGTH = 16_000
MAX_WAITING_BLOCKS = 16
MAX_WAITING_ANCHORS = 200_000

_VAGUENESS: dict[AnySign | None, int] = {Sign.HARMLESS: 1, Sign.FOLLOW_ON: 3, Sign.ERROR: 4}
_DIGITS = b"0123456789"


def read_log(
    source: str,
    chunks: Iterable[bytes],
    signatures: SignatureTable,
    excerpt: Excerpt | None = None,
    on_block: Callable[[Block], None] | None = None,
) -> list[Reading]:
    """One reading for each family of runtimes in the log, and in a Compose log for each service that runs one."""
    reader, last = _Reader(source, signatures, excerpt), deque[Block](maxlen=2)

    def blocks() -> Iterator[Block]:
        for block in signatures.scanner.blocks(chunks):
            last.append(block)
            if on_block:
                on_block(block)
            yield block

    for block in _recent(blocks(), signatures):
        reader.read(block)
    if excerpt and last:
        excerpt.end(last[0].first_line, b"".join(block.data for block in last))
    return reader.finish()


def _recent(blocks: Iterable[Block], signatures: SignatureTable) -> Iterator[Block]:
    """Only the last runs are kept, so a block with enough whole runs after it is not worth matching.

    That holds only while one server writes the log. Another's last run may lie in any block.
    """
    marks = {index: signature.mark for index, (_, signature) in signatures.marked.items()}
    launches = {index for index, mark in marks.items() if mark is Mark.LAUNCHED}
    bounds = launches | {
        i for i, mark in marks.items() if mark in (Mark.STARTED, Mark.STOPPED) and not signatures.rows[i][1].pattern
    }
    family_of = {
        index: runtime.family
        for index, (runtime, signature) in signatures.marked.items()
        if signature.proves and not runtime.is_unknown
    }
    waiting: deque[tuple[Block, int]] = deque()
    ended, prefixes = False, set[bytes | None]()
    families: set[str] = set()
    for block in blocks:
        runs, anchors = 0, {found[0] for found in block.found}
        families |= {family_of[anchor] for anchor in anchors & family_of.keys()}
        for anchor in [found[0] for found in block.found if found[0] in bounds]:
            if ended and anchor in launches:
                runs += 1
            ended = anchor not in launches
        if block.found:
            waiting.append((block, runs))
            prefixes.add(_service_prefix(block))
        is_alone = len(prefixes) == 1 and None not in prefixes and len(families) <= 1
        while is_alone and len(waiting) > 1 and sum(later for _, later in waiting) - waiting[0][1] > MAX_RUNS + 1:
            waiting.popleft()
        while len(waiting) > MAX_WAITING_BLOCKS or sum(len(each.found) for each, _ in waiting) > MAX_WAITING_ANCHORS:
            yield waiting.popleft()[0]
    yield from (block for block, _ in waiting)


def _service_prefix(block: Block) -> bytes | None:
    """The Compose prefix of all its lines. It is empty in any other log, and None where several services write."""
    data, at = block.data, block.found[0][1]
    line = data[data.rfind(b"\n", 0, at) + 1 : data.index(b"\n", at)]
    if not split_prefixes(decode(line))[1]:
        return b""
    prefix = line[: line.find(b"|") + 1]
    return prefix if data.startswith(prefix) and data.count(b"\n" + prefix) + 1 == data.count(b"\n") else None


class _Service:
    """One program's lines. A neutral line belongs to the family of runtimes that wrote last."""

    def __init__(self) -> None:
        self.tracker = RunTracker()
        self.trackers: dict[str, RunTracker] = {}
        self.proven: dict[str, set[str]] = {}

    def tracker_for(self, matches: list[Match]) -> RunTracker:
        for match in matches:
            if match.signature.proves and not match.runtime.is_unknown:
                family = match.runtime.family
                if family not in self.trackers:
                    self.trackers[family] = RunTracker() if self.trackers else self.tracker
                self.tracker = self.trackers[family]
                self.proven.setdefault(family, set()).add(match.runtime.id)
        return self.tracker


class _Reader:
    def __init__(self, source: str, signatures: SignatureTable, excerpt: Excerpt | None) -> None:
        self._source, self._table, self._excerpt = source, signatures, excerpt
        self._services: dict[str | None, _Service] = {}
        self._current: str | None = None
        self._counted: dict[tuple[tuple[int, ...], bytes], Symptom] = {}
        """By a line's first anchor and its text without digits: the symptom that such lines are only counted under."""
        self._without_effect: set[tuple[bytes, bytes]] = set()
        """Lines that changed nothing, without the digits before their anchor, so that a repeat needs no matching.

        A line that does change something may change what those lines mean, so it clears this set and `_counted`.
        """

    def read(self, block: Block) -> None:
        counted, without_effect = self._counted, self._without_effect
        last_offsets: dict[Symptom, int] = {}
        for line in self._table.scanner.lines(block):
            data = line.data
            if counted and (symptom := counted.get((line.anchors[:1], data.translate(None, _DIGITS)))):
                symptom.count += 1
                last_offsets[symptom] = line.offset
                continue
            key = data[: line.first_anchor].translate(None, _DIGITS), data[line.first_anchor :]
            if key not in without_effect:
                has_changed, repeats = self._match(line)
                if has_changed and self._excerpt:
                    self._excerpt.add_recognised(block.line_at(line.offset), data)
                if has_changed or len(without_effect) + len(counted) > MAX_REMEMBERED:
                    without_effect.clear()
                    counted.clear()
                elif len(data) <= MAX_REMEMBERED_LENGTH and len(repeats) == 1:
                    counted[line.anchors[:1], data.translate(None, _DIGITS)] = repeats[0]
                elif len(data) <= MAX_REMEMBERED_LENGTH and not repeats:
                    without_effect.add(key)
        for symptom, offset in last_offsets.items():
            number = block.first_line + block.data.count(b"\n", 0, offset)
            symptom.last_line = max(symptom.last_line or 0, number)

    def _match(self, line: Line) -> tuple[bool, list[Symptom]]:
        """Whether the line changed what is known, and the earlier symptoms that it was counted under."""
        has_changed, repeats = False, []
        for hit in self._table.scanner.hits(line):
            text, name = split_prefixes(hit.text)
            if matches := self._table.matches(self._source, hit._replace(text=text.lstrip())):
                before = self._current, (service := self._service(name)).tracker
                if name and name not in self._services and any(map(_shows_outcome, matches)):
                    note_cut(over_limit(MAX_SERVICES, "Compose services"))
                changes = (tracker := service.tracker_for(matches)).changes
                if earlier := _track(tracker, matches):
                    repeats.append(earlier)
                has_changed |= tracker.changes != changes or before != (self._current, tracker)
        return has_changed, repeats

    def _service(self, name: str | None) -> _Service:
        if name and name not in self._services and len(self._services) < MAX_SERVICES:
            self._services[name] = self._services.pop(None) if None in self._services else _Service()
        self._current = name if name in self._services and name else self._current
        if self._current not in self._services:
            self._services[self._current] = _Service()
        return self._services[self._current]

    def finish(self) -> list[Reading]:
        # Beside a known runtime, the errors of a proxy or a chat page are not about an LLM server.
        serving = {name: service for name, service in self._services.items() if service.trackers}
        readings = []
        for name, service in (serving or self._services).items():
            for family, tracker in (service.trackers or {"": service.tracker}).items():
                readings.append(_reading(self._source, service.proven.get(family, set()), tracker.finish()))
                readings[-1].instance = name
        return readings


def _shows_outcome(match: Match) -> bool:
    return bool(match.signature.mark or (match.signature.sign and match.signature.sign.fails))


def _reading(source: str, runtimes: set[str], runs: list[Run]) -> Reading:
    reading, last = Reading(source, Kind.LOG, frozenset(runtimes), runs=runs), runs[-1]
    quiet = last.outcome is Outcome.UNKNOWN and all(not symptom.sign.fails for symptom in last.symptoms)
    if quiet and (loading := [load.model for load in last.loads if load.ended is None]):
        reading.problems.append(
            f"the log ends while {shorten(loading[0], 80)} is loading: it is cut off, or that hangs"
        )
    return reading


def _track(tracker: RunTracker, matches: list[Match]) -> Symptom | None:
    """Returns the earlier symptom that the line was counted under, if enough like it are already kept."""
    for match in matches:
        if match.signature.mark:
            tracker.mark(match.signature, match.groups, match.evidence)
        if match.signature.lists_settings:
            rest = match.hit.text.partition(match.signature.anchor)[2]
            tracker.set_settings(list(printed_settings(rest, match.source, match.hit.line)))
        for fact in match.facts():
            tracker.add_fact(fact, of_startup=match.signature.mark in ENGINE_MARKS)
    if signs := [match for match in matches if match.signature.sign]:
        best = min(signs, key=lambda match: _vagueness(match.signature))
        if earlier := tracker.count_repeat(best.signature, best.hit.line):
            return earlier
        tracker.add_symptom(best.signature, best.symptom())
    return None


def _vagueness(signature: Signature) -> tuple[int, int]:
    return _VAGUENESS.get(signature.sign, 2 if signature.generic else 0), -len(signature.anchor)
