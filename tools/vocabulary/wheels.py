"""The words of the runtimes, and of the libraries whose errors they pass on. Nothing in a wheel is run."""

import ast
import errno
import os
import re
import signal
import subprocess
import sys
import sysconfig
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from inspectors.share.redaction import public
from inspectors.share.redaction.vocabulary import WORD, Type, is_made_of, parts_of, type_by_name, word_form
from tools.vocabulary.declared import declared_settings

RUNTIMES = (
    *("vllm==0.6.3", "vllm==0.8.5", "vllm==0.11.0", "vllm==0.36.0", "sglang==0.4.6", "sglang==0.5.5", "sglang==1.0.1"),
    *("nvidia-pytriton==0.7.0", "tensorrt-edgellm==0.11.0", "transformers==5.27.1"),
)
LIBRARIES = (
    *("torch==2.14.1", "nvidia-nccl-cu12==2.32.7", "nvidia-cuda-runtime-cu12==12.9.79", "huggingface-hub==2.8.0"),
    *("safetensors==0.8.0", "pydantic==2.14.4", "pydantic-core==2.50.5", "fastapi==0.170.4", "starlette==1.11.2"),
    *("uvicorn==0.58.0", "tensorrt-cu12-bindings==11.4.0.106"),
)
SCHEMAS = ("kubernetes==37.0.3",)
"""Only their keys are taken."""

MIN_USES_OF_A_PART = 12
"""In so many different identifiers. A part that is this common says nothing about a company."""

_BINARIES = re.compile(
    r".*/(?:bin/tritonserver|libtriton_python\.so|libnccl\.so\.2|libcudart\.so\.12|libtorch_(?:cpu|cuda)\.so"
    r"|libc10(?:_cuda)?\.so|x86-ubuntu2404-cu13-sm86/_edgellm_runtime.*|_pydantic_core.*so|_safetensors.*so|tensorrt\.so)"
)
_NOT_SHIPPED_CODE = re.compile(
    r"(?:^|/)(?:tests?|testing|benchmarks?|bench_\w+\.py|eval|examples?|idlelib|site-packages)(?:/|$)"
)
_OF_A_MODEL = re.compile(r"/(?:models|configs|processors|\w*parsers?|reasoning|function_call|multimodal_gen)/")
_TELLS = re.compile(r"(?i).*(?:error|exception|warn\w*|info\w*|debug\w*|critical|fatal|log\w*|print|check|tqdm)")
_MESSAGE_NAME = re.compile(r"(?i).*(?:msg|message|error|reason|warning|hint)s?")
_SENTENCE = re.compile(rb"[ -~]{8,2000}")
_FILE_OR_ERROR = re.compile(
    r"(?:\S*/)?([a-zA-Z]\w+)\.(?:cc|cpp|cu|h)|([a-z]+Error[A-Za-z]+|[A-Z]+_(?:ERROR|STATUS)_[A-Z_]+)"
)
_THREE_WORDS = re.compile(r"[A-Za-z]{2,} [a-z]{2,} [a-z]{2,}")
_VARIABLE = re.compile(r"(?:NCCL|CUDA|TORCH|PYTORCH|GLOO|TRITON|TRT|VLLM|SGL|SGLANG|HF|OMP|UCX)_[A-Z\d_]{3,60}")
_IS_READABLE = re.compile(r"(?!.*\d{4})(?=.*[^\W\d_]).{2,60}")
_HUB_ID = re.compile(r"(?<![\w.-])([\w-]+)/([A-Za-z][\w.-]+)")


def download(folder: Path) -> dict[str, Path]:
    wheels = {}
    for pin in (*RUNTIMES, *LIBRARIES, *SCHEMAS):
        pattern = f"{pin.replace('-', '_').replace('==', '-')}-*.whl"
        if not any(folder.glob(pattern)):
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:"]
            subprocess.run([*pip, "--dest", str(folder), pin], check=True)
        wheels[pin] = next(folder.glob(pattern))
    return wheels


def _text_of(node: ast.AST) -> Iterator[str]:
    """The strings under a node. A figure that is put into a word, as in `f"TP{rank}"`, becomes 0."""
    if isinstance(node, ast.JoinedStr):
        pieces = [str(each.value) if isinstance(each, ast.Constant) else None for each in node.values]
        yield " ".join(filter(None, pieces))
        yield "".join("0" if piece is None else piece for piece in pieces)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield re.sub(r"%[-.\d]*[a-z]", " ", node.value)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _text_of(child)


def _is_message(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return bool(_TELLS.fullmatch(getattr(node.func, "attr", None) or getattr(node.func, "id", "")))
    if isinstance(node, ast.Assign | ast.AugAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        return bool(_MESSAGE_NAME.fullmatch(getattr(target, "id", "")))
    return isinstance(node, ast.Raise | ast.Assert) or (isinstance(node, ast.keyword) and node.arg == "help")


class Collected:
    def __init__(self) -> None:
        self.said: set[str] = set()
        """The words of messages."""
        self.identifiers: set[str] = set()
        self.of_models: set[str] = set()
        """The identifiers in the code of single models, whose names a company may use for its own things too."""
        self.locals: set[str] = set()
        self.settings: dict[str, Type] = {}
        self.models: set[str] = set()
        self.packages: set[str] = set()

    def add_message(self, text: str) -> None:
        self.said.update(WORD.findall(text), re.findall(r"(?<![\w/.-])[a-z]+/[a-z]+(?![\w/.-])", text))

    def add_setting(self, name: str, kind: Type) -> None:
        """Where declarations disagree, the one that keeps more wins."""
        self.settings[name] = min(kind, self.settings.get(name, Type.TEXT), key=list(Type).index)

    def add_module(self, path: str, source: bytes, has_settings: bool) -> None:
        module = ast.parse(source)
        identifiers = self.of_models if _OF_A_MODEL.search(path) else self.identifiers
        identifiers.update(WORD.findall(path))
        for node in ast.walk(module):
            if _is_message(node):
                self.add_message(" ".join(_text_of(node)))
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                identifiers.add(node.name)
            elif isinstance(node, ast.arg | ast.Attribute):
                identifiers.add(node.arg if isinstance(node, ast.arg) else node.attr)
            elif isinstance(node, ast.Name):
                self.locals.add(node.id)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str) and _VARIABLE.fullmatch(node.value):
                self.add_setting(node.value, type_by_name(node.value))
        if has_settings:
            for name, kind, choices in declared_settings(module):
                self.add_setting(name, kind)
                self.said.update(choices)
            found = _HUB_ID.findall(source.decode())
            self.models.update(name for owner, name in found if owner.lower() in public.PUBLISHERS)

    def add_binary(self, data: bytes) -> None:
        for text in (found.decode() for found in _SENTENCE.findall(data)):
            if _THREE_WORDS.search(text):
                self.add_message(re.sub(r"%[-.\d]*l*[a-z]", " ", text))
            elif _VARIABLE.fullmatch(text):
                self.add_setting(text, type_by_name(text))
            elif found := _FILE_OR_ERROR.fullmatch(text):
                self.identifiers.add(found[1] or found[2])

    def add_wheel(self, pin: str, wheel: ZipFile) -> None:
        for path in wheel.namelist():
            if pin in SCHEMAS:
                if path.startswith("kubernetes/client/models/v1_"):
                    for name, kind, _ in declared_settings(ast.parse(wheel.read(path))):
                        self.add_setting(name, kind)
            elif _BINARIES.fullmatch(path):
                self.add_binary(wheel.read(path))
            elif path.endswith(".dist-info/METADATA"):
                self.packages.update(re.findall(r"(?m)^(?:Requires-Dist|Name): ([\w-]+)", wheel.read(path).decode()))
            elif path.endswith(".py") and not _NOT_SHIPPED_CODE.search(path):
                with suppress(SyntaxError):  # written for a newer Python
                    self.add_module(path, wheel.read(path), has_settings=pin in RUNTIMES)

    def add_python(self) -> None:
        """Its own library is in every traceback, and passes on the system's errors."""
        library = Path(sysconfig.get_path("stdlib"))
        for path in library.rglob("*.py"):
            if not _NOT_SHIPPED_CODE.search(name := path.relative_to(library).as_posix()):
                with suppress(SyntaxError):
                    self.add_module(name, path.read_bytes(), has_settings=False)
        self.add_message(" ".join(f"{name} {os.strerror(number)}" for number, name in errno.errorcode.items()))
        self.add_message(" ".join(f"{each.name} {signal.strsignal(each)}" for each in signal.Signals))


def collect(wheels: dict[str, Path]) -> Collected:
    warnings.simplefilter("ignore")  # about the escapes in other people's strings
    collected = Collected()
    collected.add_python()
    for pin, path in wheels.items():
        with ZipFile(path) as wheel:
            collected.add_wheel(pin, wheel)
    return collected


def public_tables(collected: Collected) -> dict[str, set[str]]:
    distinct = {tuple(parts_of(name)) for name in (*collected.identifiers, *collected.settings)}
    uses = Counter(part for parts in distinct for part in set(parts))
    parts = frozenset(part for part, count in uses.items() if count >= MIN_USES_OF_A_PART and part.isalpha())
    # An identifier of one part may be anybody's name, so it counts only if it is a common part too.
    names = {*collected.identifiers, *collected.of_models, *collected.settings}
    words = {*collected.said, *parts, *(name for name in names if len(parts_of(name)) > 1)}
    words = {word for word in words if "-" in word or not is_made_of(word, parts)}
    in_code = {part for name in (*names, *collected.locals) for part in parts_of(name) if part.isalpha()}
    by_type = {kind: {name.lower() for name, own in collected.settings.items() if own is kind} for kind in Type}
    return {
        "words": {word_form(word) for word in words if _IS_READABLE.fullmatch(word)} - public.PERSONAL,
        "code_parts": in_code - {word.lower() for word in words} - public.PERSONAL,
        "parts": set(parts - public.PERSONAL),
        **{f"{kind}_settings": names for kind, names in by_type.items()},
        "models": {name.lower().rstrip(".") for name in collected.models if re.search(r"\d", name)},
        "packages": {name.lower() for name in collected.packages},
    }
