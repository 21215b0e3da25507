"""Tries patches: the patched files are read again, and the next launch is diagnosed with and without them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from inspectors.analysis.deployments import deployment_of
from inspectors.analysis.diagnosis import Diagnosis, Raised
from inspectors.analysis.grouping import Group
from inspectors.analysis.next_launch import for_next_launch
from inspectors.analysis.patches import Change
from inspectors.analysis.rereading import Files, Unreadable, is_remark, is_written, quotes_in
from inspectors.facts.deployment import Deployment
from inspectors.facts.fact import Evidence, Fact
from inspectors.facts.finding import Severity
from inspectors.facts.settings import Setting
from inspectors.facts.symptom import Symptom
from inspectors.runtimes import get_runtime
from inspectors.runtimes.reading import Reading

MAX_TRIED_ALONE = 8
"""With more patches than this, those for different deployments share a trial, since each trial reads whole files."""
MAX_PEERS = 16
"""How many untouched deployments a trial judges too, nearest first. A patch can take their port or their memory."""
MAX_TRIALS = 32
MAX_JUDGED, MAX_JUDGED_FOR_EACH = 400, 4
"""The trials judge so many deployments, and so many more for each that there is. An untried patch is not offered."""

Quote = tuple[str, str]
"""A source and a text. The line is left out, because a patch moves lines."""


@dataclass(eq=False)
class Proposal:
    raised: Raised
    deployment: Deployment
    changes: Mapping[str, Sequence[Change]]


class Trials:
    """Deployments go by their position here, which is the same with and without a patch."""

    def __init__(self, files: Files, groups: Mapping[Deployment, Group], diagnosis: Diagnosis) -> None:
        self._files, self._deployments = files, list(groups)
        self._position = {deployment: index for index, deployment in enumerate(groups)}
        next_launch = cache(for_next_launch)
        self._read = [group.readings for group in groups.values()]
        self._groups = [replace(group, readings=list(map(next_launch, group.readings))) for group in groups.values()]
        self._holders: dict[str, set[int]] = {}
        for index, readings in enumerate(self._read):
            for reading in readings:
                self._holders.setdefault(reading.source, set()).add(index)
        with_past = {i: group for i, group in enumerate(self._groups) if group.readings != self._read[i]}
        self._unpatched = self._rebuilt(self._deployments, with_past)
        self._before = {} if with_past else dict(enumerate(map(diagnosis.judged.__getitem__, groups)))
        self._quotes = cache(lambda reading: list(quotes_in(reading)))
        self._owners = cache(self._owners_of_lines)
        self._trials_left = MAX_TRIALS
        self._judged_left = MAX_JUDGED + MAX_JUDGED_FOR_EACH * len(groups)

    def passing(self, proposals: Sequence[Proposal]) -> set[Proposal]:
        """The first proposals are tried first."""
        claims = {proposal: self._claim(proposal) for proposal in proposals}
        waiting = [[each] for each in proposals] if len(proposals) <= MAX_TRIED_ALONE else _batches(claims)
        passed: set[Proposal] = set()
        while waiting and self._trials_left > 0 and self._judged_left > 0:
            batch = waiting.pop(0)
            failed = self._failing({proposal: claims[proposal] for proposal in batch})
            if failed is None:
                half = len(batch) // 2
                waiting += [batch[:half], batch[half:]] if half else []
            elif not failed:
                passed.update(batch)
            elif rest := [proposal for proposal in batch if proposal not in failed]:
                waiting.insert(0, rest)  # one of them may have caused the others' failure, or relied on their change
        return passed

    def _owners_of_lines(self, source: str) -> dict[int | None, set[int]]:
        owners: dict[int | None, set[int]] = {}
        for index in self._holders.get(source, ()):
            for reading in self._read[index]:
                if reading.source == source and is_written(reading):
                    for quote in self._quotes(reading):
                        owners.setdefault(quote.line, set()).add(index)
        return owners

    def _claim(self, proposal: Proposal) -> set[int]:
        """The deployments that a patch may change: its own, and those whose lines the finding quotes or shares."""
        own, alarm = self._position[proposal.deployment], proposal.raised.alarm
        claimed = {own}
        for quote in quotes_in(alarm.evidence):
            if quote.source in proposal.changes:
                claimed |= self._owners(quote.source).get(quote.line, set())
        for edit in proposal.raised.edits:
            if own in (owners := self._owners(edit.at.source).get(edit.at.line, set())):
                claimed |= owners
        return claimed

    def _failing(self, claims: Mapping[Proposal, set[int]]) -> set[Proposal] | None:
        """One trial. None when it fails in a way that does not show which of the patches is at fault."""
        self._trials_left -= 1
        changes: dict[str, list[Change]] = {}
        for proposal in claims:
            for source, own in proposal.changes.items():
                changes.setdefault(source, []).extend(own)
        try:
            groups, differences = self._patched_groups(changes)
        except Unreadable:
            return None
        claimant = {index: proposal for proposal, claimed in claims.items() for index in claimed}
        if differences.keys() - claimant.keys():
            return None

        patched, diagnosis, failed = self._rebuilt(self._unpatched, groups), Diagnosis(), set()
        for index in self._with_peers(claimant):
            self._judged_left -= 1
            if index not in self._before:
                self._before[index] = Diagnosis().judge(self._unpatched[index])
            claimed_by = claimant.get(index)
            target = claimed_by.raised if claimed_by and self._position[claimed_by.deployment] == index else None
            after = diagnosis.judge(patched[index])
            if _is_no_better(self._before[index], after, target, differences.get(index, set())):
                if not claimed_by:
                    return None
                failed.add(claimed_by)
        for proposal, claimed in claims.items():
            # Nothing predicts some logged failures, so the patch must at least change what the server is given.
            predicted = any(
                _is_same(proposal.raised, each) for each in self._before[self._position[proposal.deployment]]
            )
            if not predicted and claimed.isdisjoint(differences):
                failed.add(proposal)
        return None if diagnosis.faults else failed

    def _patched_groups(
        self, changes: Mapping[str, Sequence[Change]]
    ) -> tuple[dict[int, Group], dict[int, set[Quote]]]:
        """The groups that hold a patched file; and for those that now read otherwise, the quotes that came and went."""
        successors, remarks = self._files.reread(changes)
        reached = self._files.reach(changes)
        groups, differences = {}, {}
        for index in sorted({index for source in reached for index in self._holders.get(source, ())}):
            group, readings = self._groups[index], []
            for old, unpatched in zip(self._read[index], group.readings, strict=True):
                if old in successors:
                    readings.append(for_next_launch(successors[old]))
                elif not is_remark(old) or old.source not in reached:
                    readings.append(unpatched)
            sources = {reading.source for reading in self._read[index]}
            readings += [for_next_launch(each) for each in remarks if each.source in sources and _suits(each, group)]
            groups[index] = replace(group, readings=readings)
            replaced = [reading for reading in self._read[index] if reading in successors]
            before, after = self._texts(replaced), self._texts(successors[reading] for reading in replaced)
            if before != after:
                differences[index] = before ^ after
        return groups, differences

    def _texts(self, readings: Iterable[Reading]) -> set[Quote]:
        return {(quote.source, quote.text) for reading in readings for quote in self._quotes(reading)}

    @staticmethod
    def _rebuilt(deployments: Sequence[Deployment], groups: Mapping[int, Group]) -> list[Deployment]:
        """They are copies, since each gets other peers."""
        rebuilt = [
            replace(deployment_of(groups[index]) if index in groups else deployment, id=deployment.id)
            for index, deployment in enumerate(deployments)
        ]
        for index, deployment in enumerate(rebuilt):
            deployment.peers = rebuilt[:index] + rebuilt[index + 1 :]
        return rebuilt

    def _with_peers(self, claimed: Iterable[int]) -> list[int]:
        own = sorted(claimed)
        near = (index + step for distance in range(1, MAX_PEERS + 1) for index in own for step in (distance, -distance))
        peers = {index: None for index in near if 0 <= index < len(self._deployments)}
        for index in own:
            peers.pop(index, None)
        return own + list(peers)[:MAX_PEERS]


def _suits(remark: Reading, group: Group) -> bool:
    families = {get_runtime(runtime).family for runtime in remark.runtimes | remark.hints}
    return not families or group.family in families


def _batches(claims: Mapping[Proposal, set[int]]) -> list[list[Proposal]]:
    """No two patches of a batch are for one deployment, or change one line."""
    batches: list[list[Proposal]] = []
    next_free = Counter[object]()
    for proposal, claimed in claims.items():
        lines = [
            (source, line)
            for source, changes in proposal.changes.items()
            for change in changes
            for line in range(change.start, max(change.end, change.start + 1))
        ]
        number = max(next_free[each] for each in (*claimed, *lines))
        if number == len(batches):
            batches.append([])
        batches[number].append(proposal)
        for each in (*claimed, *lines):
            next_free[each] = number + 1
    return batches


def _is_no_better(before: list[Raised], after: list[Raised], target: Raised | None, written: set[Quote]) -> bool:
    """Whether the target is still there, or an error has come. `written` holds the quotes that the patch changed."""

    def watched(found: list[Raised]) -> list[Raised]:
        return [each for each in found if _is_error(each) or (target and each.rule.id == target.rule.id)]

    before, after = watched(before), watched(after)
    others = _unmatched(before, [target]) if target else before
    for new in _unmatched(after, others):
        if target and _is_same(new, target):
            return True
        # A rule that reports only its first few faults shows the next once one is mended. That one was there before.
        is_next = _count(new, after) <= _count(new, before)
        if not is_next or any((quote.source, quote.text) in written for quote in quotes_in(new.alarm.evidence)):
            return True
    return False


def _is_error(raised: Raised) -> bool:
    return raised.alarm.severity is Severity.ERROR


def _count(raised: Raised, among: list[Raised]) -> int:
    return sum(each.rule.id == raised.rule.id and each.alarm.severity is raised.alarm.severity for each in among)


def _unmatched(found: list[Raised], others: list[Raised]) -> list[Raised]:
    """Each of `others` accounts for one alarm. Those with the same words are paired first."""
    left, free = list(found), list(others)
    for matches in (_has_same_title, _is_same):
        for each in list(left):
            partners = (other for other in free if matches(each, other) and not _is_worse(each, other))
            if partner := next(partners, None):
                left.remove(each)
                free.remove(partner)
    return left


def _is_worse(one: Raised, other: Raised) -> bool:
    """One alarm may stand for the same fault in several models, with a predicted symptom for each."""

    def faults(raised: Raised) -> int:
        return sum(isinstance(item, Symptom) and not item.logged for item in raised.alarm.evidence)

    return (_is_error(one) and not _is_error(other)) or faults(one) > faults(other)


def _has_same_title(one: Raised, other: Raised) -> bool:
    return (one.rule.id, one.alarm.title) == (other.rule.id, other.alarm.title)


def _is_same(one: Raised, other: Raised) -> bool:
    """A patch can change the figures in an error that it does not cause, and add to the settings that it quotes."""
    if one.rule.id != other.rule.id:
        return False
    ours, theirs = _subjects(one), _subjects(other)
    return _has_same_title(one, other) or ours <= theirs or theirs <= ours


def _subjects(raised: Raised) -> set[object]:
    """The settings and lines that an alarm is about, without their values."""
    subjects: set[object] = set()
    for item in raised.alarm.evidence:
        if isinstance(item, Fact):
            subjects.add(item.key)
        elif isinstance(item, Setting):
            subjects.add((item.evidence.source, item.name))
        elif isinstance(item, Evidence) or (isinstance(item, Symptom) and not item.logged):
            quote = item if isinstance(item, Evidence) else item.evidence
            subjects.add((quote.source, quote.text.partition(" ")[0]))
    return subjects
