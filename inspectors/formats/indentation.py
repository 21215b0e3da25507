"""Restores the indentation that a paste took from a Compose file, a Kubernetes manifest or an excerpt of one.

Each key goes to the innermost open mapping that can hold it and has none yet. Every line keeps its number.
"""

import re
from dataclasses import dataclass, field

_PROBE = (
    "httpGet=endpoint tcpSocket=endpoint grpc=endpoint exec=exec initialDelaySeconds periodSeconds timeoutSeconds "
    "failureThreshold successThreshold"
)
_POD = (
    "containers=[container initContainers=[container volumes=[volume hostIPC hostNetwork hostPID runtimeClassName "
    "enableServiceLinks nodeSelector affinity tolerations restartPolicy serviceAccountName imagePullSecrets "
    "securityContext terminationGracePeriodSeconds dnsPolicy schedulerName nodeName"
)
# `key=shape` holds a mapping of that shape, and `key=[shape` a list of them. Under any other key, anything may stand.
_SHAPES = {
    "compose": "version name services=services volumes networks secrets configs",
    "services": "",
    "service": "image build=build command entrypoint container_name hostname environment env_file ports=[mapped expose "
    "volumes=[mapped tmpfs deploy=deploy runtime gpus=[device devices ipc shm_size mem_limit pids_limit user read_only "
    "privileged network_mode networks restart depends_on healthcheck=health ulimits logging labels profiles extends "
    "volumes_from cap_add security_opt working_dir tty stdin_open extra_hosts platform pull_policy init group_add",
    "build": "context dockerfile args target",
    "mapped": "type source target published protocol mode",
    "health": "test interval timeout retries start_period",
    "deploy": "resources=resources replicas mode restart_policy placement",
    "resources": "limits requests reservations=reserved claims",
    "reserved": "devices=[device memory cpus generic_resources",
    "device": "driver count device_ids capabilities",
    "object": "apiVersion kind metadata=metadata spec=spec status=status data stringData type",
    "metadata": "name namespace labels annotations creationTimestamp",
    "spec": f"{_POD} replicas selector template=template strategy serviceName ports=[port type clusterIP",
    "template": "metadata=metadata spec=pod",
    "pod": _POD,
    "container": "name image imagePullPolicy command args env=[variable envFrom=[source ports=[port workingDir "
    "resources=resources volumeMounts=[mount securityContext lifecycle=hooks livenessProbe=probe readinessProbe=probe "
    "startupProbe=probe terminationMessagePath terminationMessagePolicy",
    "variable": "name value valueFrom=source",
    "source": "secretKeyRef=reference configMapKeyRef=reference secretRef=reference configMapRef=reference fieldRef",
    "reference": "name key optional defaultMode",
    "port": "name containerPort protocol hostPort port targetPort nodePort",
    "mount": "name mountPath subPath readOnly",
    "volume": "name emptyDir hostPath=path persistentVolumeClaim configMap=reference secret nfs csi projected",
    "path": "path type",
    "probe": _PROBE,
    "endpoint": "path port scheme host",
    "hooks": "preStop=probe postStart=probe",
    "exec": "command",
    "status": "containerStatuses=[ran conditions phase",
    "ran": "name image imageID containerID ready started restartCount state=state lastState=state",
    "state": "terminated=ended waiting=ended running=ended",
    "ended": "reason exitCode message startedAt finishedAt",
}
_KEYS = {shape: dict(key.partition("=")[::2] for key in keys.split()) for shape, keys in _SHAPES.items()}
_KEYS["excerpt"] = _KEYS["service"] | _KEYS["container"]

_FLATTENED = re.compile(r"\n(?:services|spec|metadata|data):[ \r\n]*\n[\w\"#]")
_COMMAND = re.compile(r"(?m)^(?:- | {0,8})(?:command|args|entrypoint):")
# The group that matches is named after the shape of the block that begins there.
_FILE_START = re.compile(r"(?P<compose>services:\s*$|x-[\w-]+:)|(?P<object>(?:apiVersion|kind): )")
_EXCERPT_START = re.compile(
    r"(?P<excerpt>(?:image|command|args|entrypoint):)|(?P<container>- (?:name|image|command|args):)"
    r"|(?P<services>[a-z][\w-]*:[ \r]*\n(?:image|build|container_name):)"
)
_LINE = re.compile(r"""(- +|-$)?(?:["']?([\w<][\w./<-]{0,120})["']? ?:(?: +|$))?(.*)""")


@dataclass
class _Level:
    """A mapping or a list that later lines may still belong to."""

    shape: str
    """Empty when anything may stand in it."""
    indent: int
    is_list: bool = False
    seen: set[str] = field(default_factory=set)

    def knows(self, key: str) -> bool:
        return key in _KEYS.get(self.shape, ())

    def takes(self, key: str) -> bool:
        return not self.is_list and self.knows(key) and key not in self.seen


def restore_indentation(content: str) -> str:
    lines = content.split("\n")
    if _FLATTENED.search(f"\n{content}"):
        _restore_files(lines)
    if _COMMAND.search(content):
        _restore_excerpts(lines)
    return "\n".join(lines)


def _restore_files(lines: list[str]) -> None:
    """Only those in which every line has found its place, since what a whole file lacks is taken to be unset."""
    index = 0
    while index < len(lines):
        if not (start := _FILE_START.match(lines[index])):
            index += 1
            continue
        block = _Block(lines, str(start.lastgroup))
        restored = block.read(index)
        if block.is_complete:
            lines[index : index + len(restored)] = restored
        index += len(restored)


def _restore_excerpts(lines: list[str]) -> None:
    """Only those that hold a command and are not valid as they stand, since a changed text gets no patch."""
    index = 0
    while index < len(lines):
        if not (start := _EXCERPT_START.match("\n".join(lines[index : index + 2]))):
            index += 1
            continue
        restored = _Block(lines, str(start.lastgroup), is_excerpt=True).read(index)
        end = index + len(restored)
        has_indentation = end < len(lines) and lines[end].startswith((" ", "\t"))
        # A list's items need not be indented.
        moved = any(
            old != new and not old.startswith("- ") for old, new in zip(lines[index:end], restored, strict=True)
        )
        if moved and not has_indentation and any(_COMMAND.match(line) for line in lines[index:end]):
            lines[index:end] = restored
        index = max(end, index + 1)


class _Block:
    def __init__(self, lines: list[str], shape: str, is_excerpt: bool = False) -> None:
        self._lines, self._is_excerpt = lines, is_excerpt
        self._open = [_Level(shape, 0, is_list=shape == "container")]
        self._services: list[_Level] = []
        self._is_whole = True
        """False when it stopped at a line that seems to be one of the file's."""
        self._value, self._indent = "", 0
        """The last value so far, and the indentation of a line that continues it."""

    @property
    def is_complete(self) -> bool:
        return self._is_whole and all(each.seen & {"image", "build", "extends", "<<"} for each in self._services)

    def read(self, first: int) -> list[str]:
        """The lines from `first` that belong to the block, each with its indentation."""
        restored: list[str] = []
        for index in range(first, len(self._lines)):
            written = self._repaired(index) if self._is_excerpt else self._lines[index]
            line = written.rstrip()
            if not line or (line.startswith("#") and not self._value.startswith("|")):
                restored.append(written)
            elif line.startswith("apiVersion: ") and "apiVersion" in self._open[0].seen and not restored[-1].strip():
                return [*restored[:-1], "---"]  # Markdown drew the separator as a rule
            elif line == "---" or line.startswith(("```", "~~~")):
                break
            elif line[0].isspace() or (indent := self._place(line, index)) is None:
                dash, key, _ = self._next(index)
                self._is_whole = not (line[0].isspace() or dash or key[:1].islower())
                break
            else:
                restored.append(" " * indent + written)
        return restored

    def _repaired(self, index: int) -> str:
        """With a dash for Markdown's bullet, and without stray indentation under `image: NAME`, which holds no keys."""
        line = self._lines[index]
        if line.startswith("* "):
            return "-" + line[1:]
        if index and re.match(r"image: +[\w$]", self._lines[index - 1]):
            return line.lstrip(" ")
        return line

    def _place(self, line: str, index: int) -> int | None:
        dash, key, value = _parts(line)
        is_known = any(each.takes(key) for each in self._open) or self._starts_service(key, value, index)
        if self._continues_value(line, bool(dash) or is_known, bool(key)):
            self._value = (self._value + line)[:4000]
            return self._indent
        if not (dash or key) or len(self._open) > 20:
            return None
        self._value = value
        if dash:
            if not (holder := self._list_for(key, self._next(index)[1])):
                return None
            self._close_down_to(holder)
            holder.is_list, self._indent = True, holder.indent + 2
            if key:
                holder.seen.add(key)
                self._open.append(_Level(holder.shape, holder.indent + len(dash)))
                self._add(self._open[-1], key, value)
            return holder.indent
        if not (holder := self._mapping_for(key, value, index)):
            return None
        self._add(holder, key, value)
        return holder.indent

    def _continues_value(self, line: str, is_entry: bool, has_key: bool) -> bool:
        value = self._value
        if value.startswith(("|", ">")):
            return not is_entry
        if value.startswith(("[", "{")):
            return value.count(value[0]) > value.count("]" if value[0] == "[" else "}")
        if is_entry or has_key:
            return False
        if not value:
            return line[0] in "[{\"'-&"
        return line.startswith("-") or value.endswith("\\") or (value[0] in "\"'" and value.count(value[0]) % 2 == 1)

    def _next(self, index: int) -> tuple[str, str, str]:
        later = (line.strip() for line in self._lines[index + 1 : index + 40])
        return _parts(next((line for line in later if line and not line.startswith("#")), ""))

    def _services_level(self) -> _Level | None:
        return next((each for each in self._open if each.shape == "services"), None)

    def _starts_service(self, key: str, value: str, index: int) -> bool:
        if not key or key.isupper() or value[:1] not in "&#" or not self._services_level():
            return False
        dash, following, _ = self._next(index)
        return not dash and (following in _KEYS["service"] or following == "<<")

    def _list_for(self, key: str, following: str) -> _Level | None:
        """`- name:` may begin a variable, a mount or a container, and the next key says which."""
        if not (self._open[-1].shape or self._open[-1].seen or self._open[-1].is_list):
            return self._open[-1]
        lists = [each for each in reversed(self._open) if each.is_list]
        fitting = [each for each in lists if each.knows(key) or key in each.seen]
        return next((each for each in fitting if each.knows(following)), next(iter(fitting or lists), None))

    def _mapping_for(self, key: str, value: str, index: int) -> _Level | None:
        mappings = [each for each in reversed(self._open) if not each.is_list]
        if not mappings:
            return None
        if key == "volumes" and not value and not self._next(index)[0]:  # a service's are a list
            return self._open[0]
        if key.startswith("x-") and self._open[0].shape == "compose":
            return self._open[0]
        if key in ("name", "type") and not mappings[0].shape and not mappings[0].seen:
            return mappings[0]
        if holder := next((each for each in mappings if each.takes(key)), None):
            return holder
        return self._services_level() if self._starts_service(key, value, index) else mappings[0]

    def _add(self, holder: _Level, key: str, value: str) -> None:
        self._close_down_to(holder)
        holder.seen.add(key)
        self._indent = holder.indent + 2
        if not re.fullmatch(r"(?:&\S+)?\s*(?:#.*)?", value) or (key.isupper() and not holder.shape):
            return
        is_service = holder.shape == "services"
        shape = "service" if is_service or key.startswith("x-") else _KEYS.get(holder.shape, {}).get(key, "")
        self._open.append(_Level(shape.lstrip("["), self._indent, shape.startswith("[")))
        if is_service:
            self._services.append(self._open[-1])
        self._value = ""

    def _close_down_to(self, holder: _Level) -> None:
        while self._open[-1] is not holder:
            self._open.pop()


def _parts(line: str) -> tuple[str, str, str]:
    """A list's dash, a key and a value."""
    found = _LINE.match(line)
    return (found[1] or "", found[2] or "", found[3]) if found else ("", "", "")
