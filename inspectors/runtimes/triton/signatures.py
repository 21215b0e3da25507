"""Triton's log lines."""

from inspectors.facts.fact import Standing
from inspectors.facts.symptom import Sign
from inspectors.runtimes.signature import Mark, Signature, after, harmless

_CLOCK = r"(?:[IWE]\d{4} |\d{4}-\d\d-\d\dT)(?P<clock>\d\d:\d\d:\d\d(?:\.\d+)?)"
_ERROR_PREFIX = r"(?:\bE\d{4} \d\d:\d\d:\d\d\.\d+|\d\d:\d\d:\d\dZ E) +\d+ [\w.]+:\d+\]"
_NO_GPU_METRICS = "Only Triton's GPU metrics are affected."

SIGNATURES = (
    Signature("Triton", r"\bTriton (?:Inference )?[Ss]erver", proves=False),
    Signature("tritonserver", proves=False),
    Signature(
        "tritonserver:",
        r"tritonserver:(?P<container>\d\d\.\d\d)-trtllm",
        standing=Standing.CONFIGURED,
        proves=False,
    ),
    after("Triton Server Version ", r"(?P<server_version>\d[\w.]*)", Mark.LAUNCHED),
    after("| server_version", r"\s*\|\s*(?P<server_version>\d[\w.]*)"),
    after("Collecting metrics for GPU ", r'\d+: (?P<gpu_name>[^"\n]+)'),
    Signature("pinned_memory_manager.cc", mark=Mark.LAUNCHED),
    Signature("loading: ", _CLOCK + r'.*?\] "?loading: (?P<model>[^:"]+):\d', mark=Mark.MODEL_LOADING),
    Signature("successfully loaded '", _CLOCK + r".*successfully loaded '(?P<model>[^']+)'", mark=Mark.MODEL_LOADED),
    Signature("failed to load '", _CLOCK + r".*?failed to load '(?P<model>[^']+)'", mark=Mark.MODEL_FAILED),
    Signature("Started HTTPService at", mark=Mark.STARTED),
    Signature("Started GRPCInferenceService at", mark=Mark.STARTED),
    Signature("failed to load all models", sign=Sign.FOLLOW_ON, mark=Mark.STOPPED),
    Signature("which has no loaded version", sign=Sign.FOLLOW_ON),
    Signature("| UNAVAILABLE: ", sign=Sign.FOLLOW_ON),
    Signature("failed to read text proto from", sign=Sign.FOLLOW_ON),
    after("inference.ModelConfig: ", r"(?P<line>\d+):\d+: (?P<problem>.*)", sign=Sign.CONFIG_UNREADABLE),
    after("unable to find backend library for backend '", r"(?P<placeholder>\$\{\w+\})'", sign=Sign.PLACEHOLDER),
    after(
        "at least one version must be available under the version policy of model '",
        r"(?P<model>[^']+)'",
        sign=Sign.NO_MODEL_VERSION,
    ),
    Signature("is mapping to non-existing input", sign=Sign.ENSEMBLE_TENSOR_MISSING),
    Signature("is mapped from non-existing output", sign=Sign.ENSEMBLE_TENSOR_MISSING),
    Signature("Failed to increase the shared memory pool size", sign=Sign.SHARED_MEMORY_FULL),
    Signature("Unable to initialize shared memory key", sign=Sign.SHARED_MEMORY_FULL),
    Signature("error: creating server: ", sign=Sign.ERROR, mark=Mark.STOPPED),
    Signature(".cc:", _ERROR_PREFIX, Sign.ERROR),
    Signature(".py:", _ERROR_PREFIX, Sign.ERROR),
    harmless("DCGM", _NO_GPU_METRICS, r"metrics\.cc:\d+\].*DCGM"),
    harmless("Cannot get CUDA device count", _NO_GPU_METRICS),
    harmless("CudaDriverHelper has not been initialized", "Triton prints this on any host without a GPU driver."),
    harmless(
        "unable to create stream for ",
        "An ensemble needs no CUDA stream on a host without a GPU driver.",
        "CUDA driver version is insuff",
    ),
    harmless("Don't setup '", "An optional parameter was left out, and its default applies."),
)
