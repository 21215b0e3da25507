"""`docker run`, and the same command of Podman and nerdctl."""

import re
from collections.abc import Iterator

from inspectors.facts.fact import Evidence
from inspectors.facts.topics.containers import Container, Platform, Written
from inspectors.formats.containers.spec import Spec, count_devices, size, whole_number
from inspectors.formats.containers.variables import Lookup, Reference
from inspectors.formats.shell_words import Shell, Statement, Word, variable
from inspectors.formats.text import Text

_PROGRAMS = ("docker", "podman", "nerdctl", "nvidia-docker")
_RUN = re.compile(r"(?:docker|podman|nerdctl) +(?:container +)?(?:run|create)\b")
_SWITCH = re.compile(
    r"-[ditPq]+|--(?:rm|detach|interactive|tty|privileged|init|read-only|publish-all|no-healthcheck|oom-kill-disable"
    r"|quiet|replace|sig-proxy|disable-content-trust|use-api-socket|no-hosts|env-host|rmi)"
)
_SHORT = {"-e": "--env", "-v": "--volume", "-p": "--publish", "-m": "--memory", "-u": "--user", "--net": "--network"}
_IMAGE = re.compile(r"[\w$<{][\w.:/@${}<>-]*")


def read_docker_runs(text: Text, lookup: Lookup) -> Iterator[Spec]:
    if not any(program in text.content for program in _PROGRAMS) or not _RUN.search(text.content):
        return
    for statement in Shell(text).statements(_RUN.search):
        names = [word.text.rsplit("/", 1)[-1] for word in statement.words]
        start = next((index for index, name in enumerate(names) if name in _PROGRAMS), len(names))
        verb = start + 2 if names[start + 1 : start + 2] == ["container"] else start + 1
        if verb >= len(names) or names[verb] not in ("run", "create"):
            continue
        if spec := _read(text.name, statement, start, verb + 1, lookup):
            yield spec


def _read(source: str, statement: Statement, start: int, index: int, lookup: Lookup) -> Spec | None:
    words, first = statement.words, index
    quote = Evidence(source, words[start].line, " ".join(word.raw for word in words[start:]).replace("\n", " "))
    container = Container(Platform.DOCKER, None, quote)
    spec = Spec(container, range(words[0].line, words[-1].last + 1), alongside=statement.background)
    if words[start].text.endswith("nvidia-docker"):
        container.gpus = Written(None, "nvidia-docker", quote)
    files: list[Reference] = []
    while index < len(words) and _is_option(words, index):
        word, index = words[index], index + 1
        flag, equals, value = word.text.partition("=")
        if not flag.startswith("-"):
            container.whole = False
            continue
        quoted = word.raw
        if flag[:2] in _SHORT and flag[2:] and not _SWITCH.fullmatch(flag):
            flag, value = flag[:2], word.text[2:]
        elif not equals and not _SWITCH.fullmatch(flag) and index < len(words):
            value, quoted, index = words[index].text, f"{word.raw} {words[index].raw}", index + 1
        if flag == "--env-file":  # `-e` wins, wherever it stands
            files.append(Reference(value))
        _apply(spec, statement, flag, value, Evidence(source, word.line, quoted))
    if index >= len(words) or not _IMAGE.fullmatch(image := words[index].text):
        return None
    if index == first and not re.search("[/:]", image):  # prose: "docker run fails"
        return None
    container.image = Written(image, "image", Evidence(source, words[index].line, words[index].raw))
    own, spec.environment = spec.environment, {}
    for file in files:
        spec.take(lookup(file))
    spec.environment |= own
    spec.arguments = words[index + 1 :]
    options = [word.text for word in words[first:index]]
    if "--privileged" in options and container.gpus:  # it sees every device of the host
        container.gpus = container.gpus._replace(value=None)
    if not words[start].text.endswith("docker"):
        container.unquoted_gpus = None
    return spec


def _is_option(words: list[Word], index: int) -> bool:
    """An elision or a variable stands for options if it is not the image."""
    text = words[index].text
    if text.startswith("$") and not re.search(r"(?i)image|img|tag|[/:]", text) and index + 1 < len(words):
        return re.search(r"^[-$]|:", words[index + 1].text) is not None
    return text.startswith(("-", "...", "…"))


def _apply(spec: Spec, statement: Statement, flag: str, value: str, evidence: Evidence) -> None:
    container = spec.container
    match _SHORT.get(flag, flag):
        case "--name":
            container.name, spec.alongside = value, True
        case "--entrypoint":
            line = evidence.line or 0
            spec.entrypoint = [Word(value, value, line, line)] if value else []
        case "--env":
            name, equals, text = value.partition("=")
            known = statement.environment.get(name) or variable(name, f"${name}", evidence)
            spec.environment[name] = variable(name, text, evidence) if equals else known
        case "--gpus":
            listed = re.search(r"device=([^=]*?)(?:,\w+=|$)", value.strip("\"'"))
            count = count_devices(listed[1]) if listed else whole_number(value.removeprefix("count=")) or None
            container.gpus = Written(count, flag, evidence)
            container.unquoted_gpus = evidence if re.fullmatch(r"device=\d+(?:,\d+)+", value) else None
        case "--device" if value.startswith("nvidia.com/gpu="):
            before, count = container.gpus.value if container.gpus else 0, count_devices(value.partition("=")[2])
            container.gpus = Written(None if before is None or count is None else before + count, flag, evidence)
        case "--device" | "--runtime" | "--privileged" if value != "runc":
            container.gpus = container.gpus or Written(None, flag, evidence)
        case "--shm-size":
            container.shm = container.shm or Written(size(value), flag, evidence)
        case "--ipc" if value not in ("private", "shareable"):
            container.shm = Written(None, flag, evidence)
        case "--volume":
            spec.mount_short(value, evidence)
        case "--tmpfs":
            spec.mount(value.partition(":")[0], "", evidence)
        case "--mount":
            parts = {key: text for key, _, text in (part.partition("=") for part in value.split(","))}
            inside = parts.get("target") or parts.get("dst") or parts.get("destination") or ""
            spec.mount(inside, parts.get("source") or parts.get("src") or "", evidence)
        case "--publish":
            spec.publish(value, evidence)
        case "--network" | "--publish-all" | "-P":
            container.host_network |= value != "bridge"
        case "--memory":
            container.memory = Written(size(value), flag, evidence)
        case "--pids-limit":
            container.pids = Written(whole_number(value) or None, flag, evidence)
        case "--user":
            container.user = Written(value, flag, evidence)
        case "--read-only":
            container.read_only = evidence
        case "--volumes-from" | "--pod":
            container.whole = False
        case _:
            spec.alongside |= flag == "--detach" or re.fullmatch(r"-[it]*d[it]*", flag) is not None
