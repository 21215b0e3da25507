"""`pid://N` as a source: a running server's flags, its variables, and the config files that its flags point to."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from inspectors.facts.errors import InputError
from inspectors.facts.excerpt import Excerpt
from inspectors.facts.fact import Evidence, Standing
from inspectors.facts.keys import Key
from inspectors.facts.report import Source, Status
from inspectors.facts.safe_text import MASK, mask_secrets, safe
from inspectors.facts.topics.containers import ContainerKey
from inspectors.formats.shell import commands_in
from inspectors.formats.shell_words import Option, Statement, Word, variable
from inspectors.live.deadline import within
from inspectors.live.processes.listeners import listening, sockets_of
from inspectors.live.processes.owners import owner_of
from inspectors.live.processes.table import Process, ProcessTable
from inspectors.readers import dispatch
from inspectors.runtimes.process_names import ServerLaunch
from inspectors.runtimes.reading import Kind, Reading
from inspectors.sources.inputs import Inputs, failed
from inspectors.sources.process_files import ProcessFiles

PID = "pid://"

_SHARED_VARIABLES = (
    *("CUDA_", "NCCL_", "GLOO_", "UCX_", "TORCH_", "PYTORCH_", "HF_", "HUGGINGFACE_", "TRANSFORMERS_", "OMP_"),
    *("NVIDIA_VISIBLE_DEVICES", "NVIDIA_DRIVER_CAPABILITIES", "LD_LIBRARY_PATH", "LD_PRELOAD", "RAY_ADDRESS"),
)
_SECRET_VARIABLE = re.compile(
    r"(?:^|_)(?:TOKEN|(?:API)?KEYS?|SECRET|PASS(?:W(?:OR)?D)?|AUTH|CREDENTIALS?)(?:_|$)", re.I
)
_WORLD_SIZES = ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE")


def is_process(source: str) -> bool:
    return source.startswith(PID)


def read_process(source: str, timeout: float = 10.0) -> Inputs:
    """Never raises. A worker's pid stands for its server's. Nothing is patched, so no original is kept."""
    try:
        inputs = within(timeout, source, lambda: _read(source.removeprefix(PID).rstrip("/")))
    except InputError as error:
        return failed(safe(source), str(error), "process")
    except TimeoutError:
        return failed(safe(source), f"it or its files could not be read within {timeout:g} s", "process")
    except Exception as error:  # a fault of ours costs this source alone
        return failed(safe(source), f"Servescope failed while reading it ({type(error).__name__}: {error})", "process")
    return Inputs(inputs.sources, inputs.readings)


def _read(number: str) -> Inputs:
    if not re.fullmatch(r"[0-9]{1,10}", number):
        raise InputError("write a process number after it, as in pid://1234")
    if not (process := ProcessTable().get(int(number))):
        raise InputError("there is no such process; from inside a container, the host's are seen only with --pid=host")
    if not (owner := owner_of(process)):
        raise InputError(
            f"it is {process.label or 'a process'}, which is no server that Servescope knows, nor a worker of one"
        )
    server, name = owner.process, f"{PID}{int(number)}"
    if not server.launch:
        raise InputError("the server has replaced its command line with a title; hand over its launch command instead")
    reading = _read_launch(f"{name}/command", server, server.launch)
    files = ProcessFiles(name, server, server.launch)
    files.read()
    problems = reading.problems + files.problems
    if server.environment is None:
        problems.append("its variables can be read only by its own user or root")
    status = Status.PARTIAL if problems else Status.OK
    source = Source(reading.source, str(Kind.LAUNCH), status, safe("; ".join(problems)) or None)
    return Inputs([source], [reading]) + files.inputs


def _read_launch(source: str, server: Process, launch: ServerLaunch) -> Reading:
    words = [Word(word, shlex.quote(word), 1, 1) for word in (launch.program, *_masked(launch.words))]
    environment = {
        name: variable(name, value, Evidence(source, None, f"{name}={value}"))
        for name, value in _variables(server, launch)
    }
    # Only its first word is a program: a model's folder may be called vllm too.
    stand_in = "\0"
    command = next(
        commands_in(source, Statement([words[0]._replace(text=stand_in), *words[1:]], environment), [stand_in])
    )
    command = command._replace(program=launch.program)
    size = next(filter(None, map((server.environment or {}).get, _WORLD_SIZES)), None)
    if size or server.environment is None:
        quoted = Evidence(source, None, safe(f"it is one of {size} MPI ranks")) if size else command.evidence
        command = command._replace(processes=Option("n", "-n", size, quoted))

    reading = dispatch.read_command(command) if command.program in dispatch.programs() else None
    if not reading:  # The readers take a command with no flags for a mention of one.
        reading = Reading(source, Kind.LAUNCH, frozenset({launch.runtime}))
        reading.keep_command(command)
        if launch.model:
            reading.add(Key.MODEL_PATH, safe(launch.model), Standing.CONFIGURED, command.evidence)
    sockets = sockets_of(server)
    if socket := next(filter(None, (listening(server, each, sockets) for each in launch.names.listeners)), None):
        evidence = Evidence(source, None, f"process {server.pid} listens on port {socket.port} of {socket.host}")
        reading.add(ContainerKey.LISTEN_PORT, socket.port, Standing.OBSERVED, evidence)
    typed = [f"{name}={shlex.quote(value)}" for name, value in _variables(server, launch)]
    if size:
        typed += ["mpirun", "-n", size]
    if "." in launch.program:
        typed += ["python", "-m"]
    typed += [word.raw for word in words]
    return replace(reading, instance=f"pid {server.pid}", excerpt=Excerpt(source, " ".join(typed).encode()))


def _masked(words: Sequence[str]) -> Iterator[str]:
    """Word by word, since a secret may hold spaces and quotes, and a flag may take several."""
    hiding = False
    for word in words:
        if word.startswith("--"):
            flag, equals, _ = word.partition("=")
            hiding = mask_secrets(f"{flag} x").endswith(MASK) or mask_secrets(f"{flag[:-1]} x").endswith(f"key {MASK}")
            yield safe(flag) + equals + MASK if hiding and equals else safe(word)
        else:
            if re.fullmatch(r"-[a-z]{1,4}", word):  # a short flag ends the values of the flag before it
                hiding = False
            yield MASK if hiding else safe(word)


def _variables(server: Process, launch: ServerLaunch) -> Iterator[tuple[str, str]]:
    for name, value in sorted((server.environment or {}).items()):
        if name.startswith((*_SHARED_VARIABLES, *launch.names.environment)):
            yield safe(name), MASK if value and _SECRET_VARIABLE.search(name) else safe(value)
