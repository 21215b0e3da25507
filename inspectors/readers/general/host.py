"""Any runtime: the host and its driver."""

import re
from collections.abc import Iterator

from inspectors.calculators.capabilities import capability_of
from inspectors.facts.fact import Fact, Facts, Standing
from inspectors.facts.keys import Key
from inspectors.facts.settings import Settings
from inspectors.facts.topics.containers import ContainerKey
from inspectors.facts.topics.host import HostKey
from inspectors.formats.text import Text
from inspectors.readers.listings.gpus import read_gpus
from inspectors.readers.listings.packages import read_packages
from inspectors.readers.listings.resources import read_resources
from inspectors.runtimes.reading import Kind, Reading
from inspectors.runtimes.signature import Signature, after
from inspectors.runtimes.topic import Topic

_DRIVER = (
    after("NVML library version: ", r"(?P<nvml_library>\d{3}[\d.]+)"),
    after("NVRM version: ", r"NVIDIA UNIX .{0,60}? (?P<kernel_module>\d{3}\.[\d.]+)"),
    Signature("this kernel module has the version ", r"has the version (?P<kernel_module>\d{3}(?:\.\d+)+)"),
    after("unsatisfied condition: cuda>=", r"(?P<image_cuda>\d+\.\d)"),
    Signature("was detected and compatibility mode is", r"version (?P<driver_version>\d{3}\.[\d.]+) was detected"),
    after("Using driver version ", r"(?P<driver_version>[\d.]+) which has support for CUDA (?P<driver_cuda>\d+\.\d)"),
    after("was built with CUDA ", r"(?P<image_cuda>\d+\.\d) and will be run in Minor"),
    Signature("The NVIDIA Driver was not detected", sets={HostKey.DRIVER_VISIBLE: False}),
    after("Driver API Version: ", r"(?P<driver_cuda>\d\d\.\d), Runtime API"),
)


def _read(text: Text) -> Iterator[Reading]:
    reading = Reading(text.name, Kind.HOST)
    read_gpus(text, reading)
    read_resources(text, reading)
    yield from read_packages(text, reading)
    if reading.facts or reading.records:
        yield reading


def _capability_and_image_cuda(facts: Facts, settings: Settings) -> Iterator[Fact]:
    if Key.CAPABILITY not in facts and (name := facts.get(Key.GPU_NAME)) and (capability := capability_of(str(name))):
        yield Fact(Key.CAPABILITY, capability, Standing.DERIVED, name.evidence)
    if (image := facts.get(ContainerKey.IMAGE)) and (tag := re.search(r"\bcu(?:da)?-?(1\d)\.?(\d)\b", str(image))):
        yield Fact(HostKey.IMAGE_CUDA, f"{tag[1]}.{tag[2]}", Standing.DERIVED, image.evidence)


TOPIC = Topic(_DRIVER, derive=(_capability_and_image_cuda,), read_text=_read)
