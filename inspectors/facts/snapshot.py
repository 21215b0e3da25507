"""A snapshot, as it is stored. docs/snapshot.schema.json is written from these records.

It holds the sources' own words and not our records of them, so that any later release reads it with its own readers and
rules. A field may be added with a default. Any other change needs a new FORMAT, and a step in `sources/snapshots.py`.
"""

from dataclasses import dataclass, field

from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.finding import Finding
from inspectors.facts.live.readings import Machine, Server
from inspectors.facts.report import Source
from inspectors.facts.values import Value

TEAM_RULE = "team-rule"
"""The id that stands for any of a team's own rules."""
FORMAT = 2
"""Format 1 kept comments and prose, so it has no `mentions`. Its `redacted` hid only what was known to be private."""


@dataclass
class Passage:
    """Lines that follow one another."""

    line: int
    lines: list[str]


@dataclass
class Measured:
    """A fact that is not in the text, such as the size of the weights beside a config."""

    key: str
    value: Value
    standing: Standing
    evidence: Evidence


@dataclass
class Mention:
    """A runtime, a release, a public model or a GPU that is named in a comment or in prose, which is not kept."""

    runtimes: list[str]
    facts: list[Measured]


@dataclass
class File:
    name: str
    passages: list[Passage]
    """All of a config or a script. Of a long log, the lines that told something, and its tail."""
    exact: bool = False
    """It is whole, and nothing in it is masked, so that a patch for it would apply."""
    named: bool = True
    instance: str | None = None
    """For a running process: which one."""
    measured: list[Measured] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)


@dataclass
class Seen:
    finding: Finding
    carried: bool = False
    """It rests on text that is masked, so that no rule can find it again."""


@dataclass
class Snapshot:
    servescope_snapshot: int
    """The format's version."""
    time: float
    made_by: str
    redacted: bool
    sample: bool = False
    sources: list[Source] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    folders: dict[str, int | None] = field(default_factory=dict)
    """The model repositories' entries: a file's size, and null for a folder."""
    window_seconds: float = 60.0
    servers: list[list[Server]] = field(default_factory=list)
    machine: list[Machine] = field(default_factory=list)
    findings: list[Seen] = field(default_factory=list)
    """As they were, in their order."""
    artefacts: list[Finding] = field(default_factory=list)
    """What the rules find only because of the masks, or of the lines that are left out."""
