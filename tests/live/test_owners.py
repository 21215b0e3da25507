"""Processes on a GPU are joined to servers. The processes are real, and only look like servers."""

import subprocess
import sys

import pytest

from inspectors.facts.live.readings import FoundServer, Gpu, GpuProcess
from inspectors.live.processes import owners
from inspectors.live.processes import table as processes
from inspectors.runtimes.process_names import launch_of
from tests.rigs import RigUnavailable, free_port, nvml, stand_in
from tests.rigs.stand_in import process

SPAWNED = ("python3", "-c", "from multiprocessing.spawn import spawn_main; spawn_main()", "--multiprocessing-fork")
PADDLE_WORKER = "/lib/fastdeploy/engine/../worker/worker_process.py"
STUB = "/opt/tritonserver/backends/python/triton_python_backend_stub"


def join(*pids):
    (gpu,), servers = owners.with_owners([Gpu(0, "ok", processes=tuple(GpuProcess(pid, None, 1) for pid in pids))])
    return gpu.processes, servers


def nested(*lines, **first):
    """Each command line is the parent of the next."""
    words = lines[0].split() if isinstance(lines[0], str) else lines[0]
    return process(*words, children=[nested(*lines[1:])] if lines[1:] else [], **first)


def unshare(*flags):
    command = ["unshare", "--map-root-user", *flags]
    try:
        subprocess.run([*command, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        raise RigUnavailable("this user may not make namespaces") from None
    return command


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("/v/bin/python3.12 -u -X dev /v/bin/vllm serve a/b --port 1", ("vllm", "a/b")),
        ("python -um vllm.entrypoints.openai.api_server --model=a/b", ("vllm", "a/b")),
        ("python /src/vllm/entrypoints/openai/api_server.py --model a/b", ("vllm", "a/b")),
        ("python -msglang.launch_server --model-path a/b", ("sglang", "a/b")),
        ("python /bin/trtllm-serve a/b --tp_size 2", ("tensorrt-llm", "a/b")),
        ("python /bin/trtllm-serve serve a/b", ("tensorrt-llm", "a/b")),
        ("python -m experimental.server --model a/b", ("edge-llm", "a/b")),
        ("/opt/tritonserver/bin/tritonserver --model-repository /m", ("triton", None)),
        ("python /bin/vllm bench serve --model a/b", None),
        ("docker run vllm/vllm-openai vllm serve a/b", None),
        ("mpirun -n 1 tritonserver", None),
        ("python -c vllm serve", None),
        ("python", None),
        ("", None),
    ],
)
def test_command_lines(line, expected):
    launch = launch_of(line.split())
    assert (launch and (launch.runtime, launch.model)) == expected


@pytest.mark.parametrize(
    ("runtime", "server", "below"),
    [
        ("vllm", "python3 /bin/vllm serve a/b --port", ["VLLM::EngineCore", "VLLM::Worker_TP0"]),
        ("vllm", "python3 -m vllm.entrypoints.openai.api_server --model a/b --port", [SPAWNED]),
        ("vllm", "python3 /bin/vllm serve a/b --port", ["VLLM::EngineCore", "raylet", "ray::RayWorkerWrapper"]),
        ("sglang", "python3 -m sglang.launch_server --model-path a/b --port", ["sglang::scheduler_TP0"]),
        ("tensorrt-llm", "python3 /bin/trtllm-serve a/b --port", ["orted --hnp", "python3 -m mpi4py.futures.server"]),
        ("triton", "tritonserver --model-repository=/m --http-port", [STUB, "VLLM::EngineCore"]),
        (
            "fastdeploy",
            "python3 -m fastdeploy.entrypoints.openai.api_server --model a/b --port",
            [f"python3 -m paddle.distributed.launch {PADDLE_WORKER}", f"python3 -u {PADDLE_WORKER}"],
        ),
    ],
)
def test_a_worker_leads_to_its_server(start_processes, runtime, server, below):
    port = free_port()
    tree = start_processes(nested(f"{server} {port}", *below, listens=[0, port]))
    (worker,), (found,) = join(tree.pids[-1])
    model = None if runtime == "triton" else "a/b"
    assert found == FoundServer(tree.pid, runtime, model, worker.container, f"http://127.0.0.1:{port}")
    assert (worker.server, worker.orphan_of, bool(worker.started)) == (tree.pid, None, True)


def test_two_servers_through_the_double(gpus, tmp_path, stack):
    one, other = (stack.enter_context(stand_in.vllm(tmp_path, model, workers=2)) for model in ("a/one", "a/other"))
    fakes = [nvml.FakeGpu({one.workers[rank]: 9000, other.workers[rank]: 8000}) for rank in range(2)]
    read = stack.enter_context(nvml.reader(nvml.Scenario(gpus, tmp_path, *fakes).env))
    machine = read()
    assert {(found.pid, found.model, found.address) for found in machine.servers} == {
        (one.pid, "a/one", f"http://127.0.0.1:{one.port}"),
        (other.pid, "a/other", f"http://127.0.0.1:{other.port}"),
    }
    named = [(each.name, each.server) for each in machine.gpus[1].processes]
    assert named == [("VLLM::Worker_TP1", one.pid), ("VLLM::Worker_TP1", other.pid)]
    one.kill(one.pid)
    machine = read()
    assert [(each.server, each.orphan_of) for each in machine.gpus[0].processes] == [(None, "vllm"), (other.pid, None)]
    assert [found.pid for found in machine.servers] == [other.pid]


def test_a_forked_worker_is_no_second_server(start_processes):
    tree = start_processes(nested(*["python3 /bin/vllm serve a/b"] * 3))
    assert [found.pid for found in join(*tree.pids)[1]] == [tree.pid]


def test_a_server_that_is_loading_does_not_get_the_address_of_the_one_that_has_its_port(start_processes):
    line = f"python3 /bin/vllm serve a/b --port {(port := free_port())}"
    tree = start_processes(nested(line, listens=[port]), nested(line, listens=[0]))
    addresses = {found.pid: found.address for found in join(*tree.pids)[1]}
    assert addresses == {tree.pids[0]: f"http://127.0.0.1:{port}", tree.pids[1]: None}


def test_the_port_and_the_model_may_be_in_an_options_file(start_processes, tmp_path):
    (tmp_path / "serve.yaml").write_text(f"model: 'a/b'\nport: {(port := free_port())} # ours\nssl-certfile: c.pem\n")
    tree = start_processes(nested("python3 /bin/vllm serve --config serve.yaml", listens=[port], cwd=tmp_path))
    (found,) = join(tree.pid)[1]
    assert (found.model, found.address) == ("a/b", f"https://127.0.0.1:{port}")


def test_a_triton_with_grpc_alone(start_processes):
    grpc, metrics = free_port(), free_port()
    tree = start_processes(nested(f"tritonserver --grpc-port={grpc} --metrics-port {metrics}", listens=[grpc, metrics]))
    (found,) = join(tree.pid)[1]
    assert (found.address, found.metrics) == (f"grpc://127.0.0.1:{grpc}", f"http://127.0.0.1:{metrics}/metrics")


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_server_whose_command_line_gunicorn_replaced(start_processes, wrapped):
    port = free_port()
    master = nested(["gunicorn: master [gunicorn]"], f"python3 {PADDLE_WORKER}", listens=[port])
    wrapper = process(*f"python3 /bin/fastdeploy serve --model a/b --port {port}".split(), children=[master])
    tree = start_processes(wrapper if wrapped else master)
    (found,) = join(tree.pids[-1])[1]
    assert (found.pid, found.runtime, found.address) == (tree.pid, "fastdeploy", f"http://127.0.0.1:{port}")


def ranks(line, ports):
    listens = [[port] if port else [] for port in ports]
    return [nested(line(port), listens=listens[rank], env={"PMIX_RANK": str(rank)}) for rank, port in enumerate(ports)]


def test_mpi_ranks_are_one_server_for_each_mpirun(start_processes):
    jobs = [ranks(lambda port: f"tritonserver --http-port={port}", [free_port(), None]) for _ in range(2)]
    tree = start_processes(*(process("mpirun", children=job[::-1]) for job in jobs))
    listed, servers = join(*(tree.pids[at] for at in (1, 2, 4, 5)))
    assert [each.server for each in listed] == [tree.pids[at] for at in (2, 2, 5, 5)]
    assert [bool(found.address) for found in servers] == [True, True]


def test_tasks_of_one_job_that_each_listen_are_several_servers(start_processes):
    tasks = ranks(lambda port: f"python3 /bin/trtllm-serve a/b --port {port}", [free_port(), free_port()])
    tree = start_processes(process("slurmstepd", children=tasks))
    assert [each.server for each in join(*tree.workers)[0]] == tree.workers


@pytest.mark.parametrize(
    ("server", "worker"),
    [
        ("python3 /bin/trtllm-serve a/b", "python3 -m tensorrt_llm.llmapi.mgmn_worker_node"),
        ("tritonserver", "/opt/tritonserver/backends/tensorrtllm/trtllmExecutorWorker"),
    ],
)
def test_a_rank_that_mpirun_started_beside_the_server(start_processes, server, worker):
    beside = [nested("bash launch", server), nested("bash launch", worker), nested("python3 train.py")]
    tree = start_processes(process("mpirun", children=beside))
    assert [each.server for each in join(*tree.pids[-2:])[0]] == [tree.pids[2], None]


@pytest.mark.parametrize("title", ["ray::RayWorkerWrapper", "VLLM::Worker_TP0"])
@pytest.mark.parametrize("servers", [1, 2])
def test_a_ray_worker_is_joined_only_if_one_server_could_have_it(start_processes, servers, title):
    line = "python3 /bin/vllm serve a/b --distributed-executor-backend ray"
    others = nested("python3 /bin/vllm serve c/d"), nested("raylet", title)
    tree = start_processes(*[nested(line)] * servers, *others)
    (worker,), _ = join(tree.pids[-1])
    assert (worker.server, worker.orphan_of) == (tree.pid if servers == 1 else None, None)


@pytest.mark.parametrize(
    ("lines", "orphan_of"),
    [
        (["VLLM::EngineCore"], "vllm"),
        (["mine::EngineCore_DP0", "mine::Worker_TP0"], "vllm"),
        (["sglang::data_parallel_controller", "sglang::scheduler_DP1"], "sglang"),
        ([STUB], "triton"),
        (
            [["sh", "-c", f"python3 -m paddle.distributed.launch {PADDLE_WORKER}"], f"python3 {PADDLE_WORKER}"],
            "fastdeploy",
        ),
        (["python3 evaluate.py", "VLLM::EngineCore", "VLLM::Worker_TP0"], None),
        (["ray::Trainer", "VLLM::EngineCore"], None),
        (["bash", "VLLM::EngineCore"], None),
        (["VLLM::APIServer_0", "VLLM::EngineCore"], None),
        (["raylet", "ray::RayWorkerWrapper"], None),
        (["orted", "python3 -m mpi4py.futures.server"], None),
        (["python3 /bin/vllm serve a/b --headless", "VLLM::Worker_TP8"], None),
        ([SPAWNED], None),
    ],
)
def test_an_orphan_needs_firm_evidence(start_processes, lines, orphan_of):
    assert join(start_processes(nested(*lines)).pids[-1])[0][0].orphan_of == orphan_of


def test_no_argument_is_in_a_name(start_processes):
    assert (
        join(start_processes(nested("python3 -u /home/me/train.py --password hunter2")).pid)[0][0].name
        == "python3 train.py"
    )


@pytest.mark.parametrize(
    ("group", "container"),
    [
        (f"0::/system.slice/docker-{'0123456789abcdef' * 4}.scope", "0123456789ab"),
        (f"4:memory:/kubepods/burstable/pod0f-1/{'c' * 64}\n0::/", "c" * 12),
        (f"0::/../machine.slice/libpod-{'d' * 64}.scope/container", "d" * 12),
        ("0::/user.slice/user-1000.slice/session-2.scope", None),
    ],
)
def test_containers_are_told_by_their_control_group(start_processes, monkeypatch, group, container):
    text = processes.Process.text
    monkeypatch.setattr(processes.Process, "text", lambda self, name: group if name == "cgroup" else text(self, name))
    (worker,), (found,) = join(start_processes(nested("tritonserver")).pid)
    assert worker.container == found.container == container


def test_a_container_is_reached_through_its_published_port(start_processes):
    up = "import fcntl, os, socket, struct, sys; fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sH22x', b'lo', 1))"
    within = [*unshare("--net"), sys.executable, "-c", f"{up}; os.execv(sys.argv[1], sys.argv[1:])"]
    lines = {port: f"python3 /bin/vllm serve a/b --port {port}" for port in (8000, 8001, 8002)}
    hosts = {8000: "0.0.0.0", 8001: "0.0.0.0", 8002: "127.0.0.1"}  # inside a namespace that has no way out
    tree = start_processes(
        *(nested(line, listens=[(hosts[port], port)]) for port, line in lines.items()), within=within
    )
    proxy = "docker-proxy -proto tcp -host-ip {} -host-port {} -container-ip {} -container-port {}"
    forwards = [("::", 18000, "127.0.0.1", 8000), ("0.0.0.0", 18000, "127.0.0.1", 8000)]
    forwards += [("0.0.0.0", 18001, "172.17.0.9", 8001), ("0.0.0.0", 18002, "127.0.0.1", 8002)]
    start_processes(*(nested(proxy.format(*forward)) for forward in forwards))
    addresses = {found.pid: found.address for found in join(*tree.pids)[1]}
    assert [addresses[pid] for pid in tree.pids] == ["http://127.0.0.1:18000", None, None]


def test_a_hosts_pid_is_not_given_the_name_of_a_process_in_the_container(gpus, tmp_path):
    """In there, pid 1 is a shell that has nothing to do with the GPU, and the reader is pid 2."""
    within = [*unshare("--pid", "--fork", "--mount-proc"), "sh", "-c", '"$@"; true', "sh"]
    scenario = nvml.Scenario(gpus, tmp_path, nvml.FakeGpu({1: 900, 4242: 800}), nvml.FakeGpu({nvml.SELF: 700}))
    with nvml.reader(scenario.env, within) as read:
        foreign, own = read().gpus
    assert [(each.name, each.started, each.orphan_of) for each in foreign.processes] == [(None, None, None)] * 2
    assert "--pid=host" in foreign.message
    assert (own.processes[0].name[:6], own.message) == ("python", None)


def test_a_server_in_the_same_container_is_still_found(start_processes, monkeypatch):
    monkeypatch.setattr(owners, "in_pid_namespace", lambda: True)
    tree = start_processes(nested("python3 /bin/vllm serve a/b", cuda=False))
    (worker,), servers = join(tree.pid)
    assert (worker.name, worker.server) == (None, None)
    assert tree.pid in [found.pid for found in servers]
