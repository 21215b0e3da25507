import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inspectors.calculators.capabilities import capability_of
from inspectors.calculators.gpus import known_gpus
from inspectors.diagnosis.examples.machine import smi
from inspectors.facts.keys import Key
from inspectors.facts.topics.host import Disk, FolderSize, GpuLinks, HostKey, ListedGpu, ListedProcess, Package
from inspectors.facts.units import GIB, KIB, MIB
from inspectors.formats.text import Text
from inspectors.readers.general.host import TOPIC
from inspectors.runtimes.reading import Kind
from tests.helpers import engine_of, report_of

quick = settings(max_examples=40)
NAMES = st.sampled_from(["NVIDIA A10G", "Tesla T4", "NVIDIA GeForce RTX 4090 D", "NVIDIA H100 80GB HBM3"])
GPUS = st.lists(st.tuples(NAMES, st.integers(0, 9000), st.integers(9000, 200000)), min_size=1, max_size=8)
GAPS = st.sampled_from([" ", "   ", "\t"])
VERSIONS = st.from_regex(r"[0-9]{1,2}\.[0-9]{1,2}\.[0-9](\.post1|rc2|\+cu124)?", fullmatch=True)
PACKAGES = st.dictionaries(st.from_regex(r"[a-z]{2,8}(-[a-z]{2,5})?", fullmatch=True), VERSIONS, min_size=1, max_size=5)


def read(content):
    return next((each for each in TOPIC.read_text(Text("in", content)) if each.kind is Kind.HOST), None)


def records(content, kind):
    return [record for record in read(content).records if isinstance(record, kind)]


def table(gpus, mig="N/A", processes=""):
    rows = "".join(
        f"|   {number}  {name}    On  | 00000000:00:1{number}.0 Off |      0 |\n"
        f"| 30%  33C  P0  58W / 300W |  {used}MiB / {total}MiB |   7%   Default |\n|    |    |   {mig} |\n+-----+\n"
        for number, (name, used, total) in enumerate(gpus)
    )
    return (
        f"| NVIDIA-SMI 535.54.03   Driver Version: 535.54.03   CUDA Version: 12.2 |\n{rows}"
        f"|  GPU   GI   CI   PID   Type   Process name   GPU Memory |\n|=====|\n{processes}+-----+\n"
    )


@quick
@given(GPUS, GAPS, st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_a_table_and_a_query_give_back_their_gpus(gpus, gap, newline, as_csv):
    csv = "name, driver_version, memory.used [MiB], memory.total [MiB]\n" + "".join(
        f"{name}, 535.54.03, {used} MiB, {total} MiB\n" for name, used, total in gpus
    )
    content = (csv if as_csv else table(gpus)).replace(" ", gap).replace("\n", newline)
    if gap != " ":
        content = content.replace(f"Driver{gap}Version", "Driver Version")
    found = [(gpu.name, gpu.used_bytes // MIB, gpu.total_bytes // MIB) for gpu in records(content, ListedGpu)]
    assert found == gpus
    assert read(content).text(HostKey.DRIVER) == "535.54.03"
    assert read(content).has(Key.GPU_NAME) == (len({name for name, _, _ in gpus}) == 1)


@pytest.mark.parametrize(
    ("shown", "total", "name", "capability"),
    [
        ("NVIDIA GeForce ...", 24576, None, None),
        ("NVIDIA A100-SXM...", 81920, "NVIDIA A100-SXM4-80GB", 8.0),
        ("NVIDIA A100-SXM...", 40536, "NVIDIA A100-SXM4-40GB", 8.0),
        ("Tesla V100-PCIE...", 32510, "Tesla V100-PCIE-32GB", 7.0),
        ("NVIDIA RTX A40...", 16376, None, None),
        ("NVIDIA RTX 6000 Ada Gene...", 49140, "NVIDIA RTX 6000 Ada Generation", 8.9),
    ],
)
def test_a_name_that_is_cut_off_is_completed_only_when_that_is_sure(shown, total, name, capability):
    (gpu,) = records(table([(shown, 0, total)]), ListedGpu)
    assert (gpu.name, gpu.capability) == (name, capability)


def test_mig_hides_the_memory_and_processes_are_listed():
    rows = "|  0  N/A  N/A   771   C   VLLM::EngineCore   404MiB |\n|  0   12   C+G   ...\\My App.exe   N/A |\n"
    content = table([("NVIDIA A30", 5, 24576)], "Enabled", rows)
    (gpu,) = records(content, ListedGpu)
    assert (gpu.mig, gpu.total_bytes, gpu.utilisation, gpu.mode) == (True, None, 7, "default")
    assert [each[:4] for each in records(content, ListedProcess)] == [
        (0, 771, "VLLM::EngineCore", 404 * MIB),
        (0, 12, "...\\My App.exe", None),
    ]


def test_several_listings_of_one_machine_count_each_gpu_once():
    listed = "GPU 0: NVIDIA GeForce RTX 3090 (UUID: GPU-1)\nGPU 1: NVIDIA GeForce RTX 3090 (UUID: GPU-2)\n"
    links = "\tGPU0\tGPU1\tNIC0\tCPU Affinity\nGPU0\t X \tNV4\tSYS\t0-47\nGPU1\tNV4\t X \tPIX\t0-47\n"
    content = listed + table([("NVIDIA GeForce ...", 1, 24576)] * 2) + links
    found = [(gpu.name, gpu.total_bytes) for gpu in records(content, ListedGpu)]
    assert found == [("NVIDIA GeForce RTX 3090", 24 * GIB)] * 2
    assert [row.kinds for row in records(content, GpuLinks)] == [("X", "NV4"), ("NV4", "X")]


@pytest.mark.parametrize("gpu", known_gpus(), ids=lambda gpu: gpu.name)
def test_the_families_agree_with_the_table(gpu):
    assert capability_of(gpu.aliases[0]) == gpu.capability


@quick
@given(
    PACKAGES,
    st.sampled_from(
        [
            ("Package    Version\n------- -------\n", "{}     {}\n"),
            ("", "{}=={}\r\n"),
            ("Versions of relevant libraries:\n", "[pip3] {}=={}\n"),
            ("# Name   Version   Build  Channel\n", "{}   {}   pypi_0   pypi\n"),
            ("", "Name: {}\nVersion: {}\nSummary: x\n---\n"),
        ]
    ),
)
def test_a_package_list_gives_back_its_packages(packages, form):
    content = form[0] + "".join(form[1].format(*package) for package in packages.items())
    assert {package.name: package.version for package in records(content, Package)} == packages


@pytest.mark.parametrize(
    ("report", "version"),
    [
        (
            "PyTorch version      : 2.7.0+cu126\nGPU models and configuration : GPU 0: NVIDIA RTX A4000\n"
            "Nvidia driver version   : 550.54.15\nvLLM Version         : 0.9.1\n",
            "0.9.1",
        ),
        (
            "GPU 0,1: NVIDIA RTX A4000\nGPU 0,1 Compute Capability: 8.6\nCUDA Driver Version: 550.54.15\n"
            "PyTorch: 2.7.0+cu126\nsglang: 0.4.7.post1\nsgl_kernel: 0.1.7\n",
            "0.4.7.post1",
        ),
    ],
)
def test_an_environment_report(report, version):
    facts = engine_of(report).facts
    assert (facts.version, facts.number(Key.CAPABILITY)) == (version, 8.6)
    assert (facts.text(HostKey.DRIVER), facts.text(HostKey.TORCH_CUDA)) == ("550.54.15", "12.6")


def test_the_launch_picks_its_runtime_from_a_list_with_two():
    assert engine_of("sglang   0.4.6\nvllm   0.8.5\n", "vllm serve a/b --port 1").facts.version == "0.8.5"


@quick
@given(st.integers(3, 2400), st.sampled_from([1, KIB, MIB, GIB, "Gi"]))
def test_free_is_read_in_any_unit(gib, unit):
    total, left = (f"{size}Gi" if unit == "Gi" else size * GIB // unit for size in (gib, 2))
    reading = read(f"   total used free shared buff/cache available\nMem:  {total}  1  1  0  0  {left}\n")
    assert (reading.count(HostKey.RAM), reading.count(HostKey.RAM_AVAILABLE)) == (gib * GIB, 2 * GIB)


@quick
@given(st.integers(1, 999), st.integers(0, 999), GAPS)
def test_df_du_and_meminfo(total, left, gap):
    content = (
        f"Filesystem Size Used Avail Use% Mounted on\n/dev/mapper/long\n{gap}{total}G{gap}1.5G{gap}{left}M 9% /data\n"
        f"$ du -sh m\n{total}G{gap}m\nMemTotal:{gap}{total} kB\n"
    )
    assert records(content, Disk)[0][:3] == ("/data", total * GIB, left * MIB)
    assert records(content, FolderSize)[0][:2] == ("m", total * GIB)
    assert read(content).count(HostKey.RAM) == total * KIB


SAMPLE = table([("NVIDIA A100-SXM...", 1, 81920)], processes="| 0 7 C python 4MiB |\n") + (
    "index, name, memory.total [MiB]\n0, Tesla T4, 15360 MiB\nGPU0 X PHB\nGPU 0: Tesla T4\ntorch==2.1.0+cu121\n"
    "available\nMem: 1,5Ti 1 1 1 1 1\nFilesystem 1K-blocks Used Available Use% Mounted on\nx 9 9 0 100% /\n"
)


@given(st.integers(0, len(SAMPLE)), st.integers(0, 30), st.text("019 .,|\n:=GMiB²٣", max_size=12))
def test_damage_never_raises(at, cut, inserted):
    read(SAMPLE[:at] + inserted + SAMPLE[at + cut :])


def test_a_log_is_no_listing():
    assert not read("INFO vLLM is using nccl==2.21.5\nGPU 0: out of memory\nname\nx\nloss 0.25\nelapsed: 3.5\n")


def test_free_with_doubled_line_ends_keeps_its_unit():
    listing = "$ free -g\n\n  total used free shared buff/cache available\n\nMem: 64 1 2 3 4 5\n"
    (deployment,) = report_of(listing).deployments
    assert deployment.facts.value(HostKey.RAM) == 64 * 2**30


def test_a_blank_row_does_not_end_the_queried_gpus():
    listing = "index,name\n0,NVIDIA L4\n \n1,NVIDIA L4\n2,NVIDIA L4\n"
    (deployment,) = report_of(listing).deployments
    assert [gpu.number for gpu in deployment.records_of(ListedGpu)] == [0, 1, 2]


def test_a_table_with_doubled_line_ends_keeps_its_figures():
    (deployment,) = report_of(smi("NVIDIA L4").replace("\n", "\n\n")).deployments
    assert [gpu.used_bytes for gpu in deployment.records_of(ListedGpu)] == [2**20]
