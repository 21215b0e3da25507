"""Where a server listens. Every runtime spells it `--host` and `--port`, and each has its own defaults."""

from collections.abc import Callable, Iterator

from inspectors.facts.fact import Evidence, Fact, Facts, Standing
from inspectors.facts.settings import Origin, Settings
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.vocabulary import AnyKey

LISTENING: dict[AnyKey, str] = {ContainerKey.LISTEN_PORT: "port", ContainerKey.LISTEN_HOST: "host"}
SPELLINGS: dict[AnyKey, str] = {ContainerKey.LISTEN_PORT: "--port", ContainerKey.LISTEN_HOST: "--host"}


def listens_on(host: str, port: int) -> Callable[[Facts, Settings], Iterator[Fact]]:
    """The defaults hold only for a whole command line, with no file of further settings."""

    def derive(facts: Facts, settings: Settings) -> Iterator[Fact]:
        flags = [each for each in settings.of(Origin.LAUNCH) if each.spelling.startswith("--")]
        if flags and not settings.get("config world_size model_repository engine_dir", Origin.LAUNCH):
            for key, value in ((ContainerKey.LISTEN_HOST, host), (ContainerKey.LISTEN_PORT, port)):
                if key not in facts:
                    yield Fact(key, value, Standing.DEFAULT, Evidence("default", None, f"{SPELLINGS[key]} {value}"))

    return derive
