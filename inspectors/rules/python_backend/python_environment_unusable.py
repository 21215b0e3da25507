"""A Python model's environment is absent, or does not suit the backend's stub.

The stub is the process that runs model.py. It is built for one Python version, which an environment that is given in
`EXECUTION_ENV_PATH` has to share.
"""

from collections.abc import Iterator

from inspectors.diagnosis import edits
from inspectors.diagnosis.context.advice import Advice, advise
from inspectors.diagnosis.examples.common import pbtxt
from inspectors.diagnosis.examples.repository import refusal
from inspectors.diagnosis.rule import LIKELY, Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.symptom import Sign
from inspectors.facts.topics.repository import PythonSign
from inspectors.facts.vocabulary import AnySign

ENVIRONMENT_ABSENT = Message(
    Wording("Failed to get the canonical path for ", then=r"(?P<path>[^\s\"]*[^\s\".])"),
    runtime="triton",
    sign=PythonSign.ENVIRONMENT_ABSENT,
)
ENVIRONMENT_NOT_PACKED = Message(
    "should contain an 'activate' script", "archive_read_open_filename() failed", runtime="triton"
)
ENVIRONMENT_NOT_UNPACKED = Message(
    Wording(
        "archive_read_next_header() failed with error code = ",
        then=r"(?:-?\d+,? error message is (?P<problem>[^\"|]*[^\"|. ]))?",
    ),
    Wording(
        "archive_read_data_block() failed with error code = ",
        then=r"(?:-?\d+,? error message is (?P<problem>[^\"|]*[^\"|. ]))?",
    ),
    Wording(
        "archive_write_header() failed with error code = ",
        then=r"(?:-?\d+,? error message is (?P<problem>[^\"|]*[^\"|. ]))?",
    ),
    Wording(
        "archive_write_data_block() failed with error code = ",
        then=r"(?:-?\d+,? error message is (?P<problem>[^\"|]*[^\"|. ]))?",
    ),
    Wording(
        "archive_write_finish_entry() failed with error code = ",
        then=r"(?:-?\d+,? error message is (?P<problem>[^\"|]*[^\"|. ]))?",
    ),
    runtime="triton",
)
STUB_MISMATCH = Message(
    "triton_python_backend_stub: error while loading shared libraries: libpython",
    "program name = '/opt/tritonserver/backends/python/triton_python_backend_stub",
    "Internal: ImportError: Error importing numpy",
    "Internal: ModuleNotFoundError: No module named 'numpy.",
    "Python stub: ImportError: Error importing numpy",
    "Python stub: ModuleNotFoundError: No module named 'numpy.",
    "for auto-complete: ImportError: Error importing numpy",
    "for auto-complete: ModuleNotFoundError: No module named 'numpy.",
    Wording("stub for auto-complete: ImportError: ", pattern=r"ImportError: (?:$|(?:\\n)+IMPORTANT)"),
    runtime="triton",
)
STUB_LIBSTDCXX = Message(
    Wording(
        "not found (required by /opt/tritonserver/backends/python/triton_python_backend_stub",
        pattern=r"(?P<symbol>GLIBCXX_[\d.]+)' not found",
    ),
    runtime="triton",
)
NUMPY_TOO_NEW = Message(
    Wording(
        "error: unpack_from requires a buffer of at least ", then=r"\d{7,} bytes for unpacking \d+ bytes at offset 4"
    ),
    runtime="triton",
)
UTILS_OUTSIDE_SERVER = Message(
    "No module named 'triton_python_backend_utils'",
    Wording(
        "module 'triton_python_backend_utils' has no attribute '",
        pattern="has no attribute '(?:Tensor|InferenceResponse|InferenceRequest|Logger)'",
    ),
    runtime="triton",
)

_ADVICE: dict[AnySign, Advice] = {
    PythonSign.ENVIRONMENT_ABSENT: Advice(
        (
            "The EXECUTION_ENV_PATH of {model} has one dollar sign where it needs two: {single}",
            "The EXECUTION_ENV_PATH of {model} does not exist: {path}",
        ),
        "Triton resolves it inside the container. $$TRITON_MODEL_DIRECTORY is the folder with config.pbtxt.",
        "Put the packed environment beside config.pbtxt, and set EXECUTION_ENV_PATH to "
        "$$TRITON_MODEL_DIRECTORY/NAME.tar.gz.",
        lambda symptom: edits.Edit(symptom.evidence, r"\$(?=TRITON_MODEL)", "$$"),
        sure=True,
    ),
    ENVIRONMENT_NOT_PACKED: Advice(
        "The EXECUTION_ENV_PATH of {model} is not a packed Python environment",
        "Triton needs a tar.gz, or its unpacked folder, with bin/activate at the top.",
        "Pack the environment with conda-pack, and point EXECUTION_ENV_PATH at the result.",
    ),
    ENVIRONMENT_NOT_UNPACKED: Advice(
        (
            "Triton cannot unpack the environment of {model}: {problem}",
            "Triton cannot unpack the environment of {model}",
        ),
        "It unpacks the archive in EXECUTION_ENV_PATH into the temporary folder at each start.",
        "Check that the archive is whole and that /tmp has room. Or unpack it yourself, and point EXECUTION_ENV_PATH "
        "at that folder.",
    ),
    STUB_MISMATCH: Advice(
        "The Python version of a model's environment is not the one that the backend's stub was built for",
        "The stub then cannot load libpython, the standard library or NumPy's compiled parts.",
        "Create the environment in EXECUTION_ENV_PATH with the version that python3 --version shows in the image, "
        "with NumPy in it. Or build triton_python_backend_stub for your version and put it beside config.pbtxt.",
    ),
    STUB_LIBSTDCXX: Advice(
        "The libstdc++ in a model's conda environment is too old for the backend's stub, which needs {symbol}",
        "The environment's libraries come before the image's.",
        "Run conda install -c conda-forge libstdcxx-ng in it, and pack it again.",
    ),
    NUMPY_TOO_NEW: Advice(
        "This Python backend does not work with NumPy 2",
        "Its stub was built for NumPy 1, and garbles or empties the tensors that it passes.",
        'Run pip install "numpy<2" in the image or the packed environment, or use a Triton of 2025 or later.',
    ),
    UTILS_OUTSIDE_SERVER: Advice(
        "triton_python_backend_utils is used outside the process that Triton starts for model.py",
        "The backend provides that module and its classes, so it cannot be installed, and a script or a spawned "
        "process does not have it.",
        "Run model.py through tritonserver, and keep the import out of code that other processes load.",
    ),
}


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(
            'File "/usr/lib/python3/dist-packages/tritonclient/http/_infer_result.py", line 208, in as_numpy\n'
            "ValueError: cannot reshape array of size 0 into shape (4,)",
            expect="The response's tensors are empty",
        ),
        Example(
            pbtxt("python", EXECUTION_ENV_PATH="$TRITON_MODEL_DIRECTORY/env.tar.gz"),
            expect="The EXECUTION_ENV_PATH of tensorrt_llm has one dollar sign where it",
        ),
        Example(
            refusal("Internal: archive_write_data_block() failed with error code = -20, error message is Write failed"),
            expect="Triton cannot unpack the environment of ranker: Write failed",
        ),
        Example(
            refusal("Internal: Failed to get the canonical path for /models/ranker/env.tar.gz."),
            expect="The EXECUTION_ENV_PATH of ranker does not exist",
        ),
        Example(
            "/models/ranker/triton_python_backend_stub: error while loading shared libraries: libpython3.9.so.1.0: "
            "cannot",
            expect="The Python version of a model's environment is not the one that the",
        ),
        Example(
            "what():  error: unpack_from requires a buffer of at least 50529031 bytes for unpacking 50529027 bytes at "
            "offset 4",
            expect="This Python backend does not work with NumPy 2",
        ),
        Example(pbtxt("python", EXECUTION_ENV_PATH="$$TRITON_MODEL_DIRECTORY/env.tar.gz"), expect=None),
    ],
    sources=[
        "https://github.com/triton-inference-server/python_backend/pull/384",
        "https://github.com/triton-inference-server/server/issues/5933",
    ],
)
def check(subject: Subject) -> Iterator[Problem]:
    yield from advise(subject, _ADVICE)
    # All that the client sees of it is a response whose tensors are empty.
    emptied = [symptom for symptom in subject.symptoms(Sign.ERROR) if "emptied" in symptom.details]
    backends = {model.backend for model in subject.deployment.models}
    if emptied and subject.deployment.host and (not backends or "python" in backends):
        _, explanation, fix = map(str, _ADVICE[NUMPY_TOO_NEW][:3])
        title = "The response's tensors are empty, as they are when an older Python backend runs with NumPy 2"
        yield error(certainty=LIKELY, title=title, explanation=explanation, fix=fix, evidence=emptied)
