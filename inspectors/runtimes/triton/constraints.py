"""What Triton demands of one config.pbtxt, beyond its schema."""

from collections.abc import Iterator
from itertools import pairwise
from math import prod

from inspectors.facts.served import Shape, show_shape
from inspectors.facts.topics.repository import ConfigNotice, ConfigSign, EnsembleSign, PythonSign
from inspectors.facts.vocabulary import AnySign
from inspectors.formats.pbtxt import PLACEHOLDER, PbtxtField
from inspectors.runtimes.triton import backends
from inspectors.runtimes.triton.schema import TRUE_WORDS, integer

Fault = tuple[AnySign, PbtxtField, dict[str, str]]


def faults(root: PbtxtField, whole: bool) -> Iterator[Fault]:
    """Of a fragment, only what it has is judged."""
    yield from _backend(root, whole)
    yield from _ensemble(root, whole)
    yield from _batching(root, whole)
    yield from _groups(root)
    yield from _parameters(root)
    for tensor in (*root.all("input"), *root.all("output")):
        yield from _tensor(root, tensor, whole)
    for entry in (entry for sample in root.all("model_warmup") for entry in sample.all("inputs")):
        value = entry.last("value") or entry
        has_data = any(map(value.last, ("zero_data", "random_data", "input_data_file")))
        if -1 in (shape(value, "dims") or ()) or (whole and not has_data):
            yield ConfigSign.WARM_UP_INCOMPLETE, entry, {"tensor": entry.text("key") or "?"}


def shape(block: PbtxtField, field: str) -> Shape | None:
    """None when one of its sizes is unknown."""
    sizes = [integer(node) for node in block.all(field)]
    return None if None in sizes else tuple(size for size in sizes if size is not None)


def _backend(root: PbtxtField, whole: bool) -> Iterator[Fault]:
    node = root.last("backend") or root.last("platform")
    backend, platform = root.text("backend") or "", root.text("platform") or ""
    if not node or PLACEHOLDER.search(backend + platform):
        return
    if (root.last("ensemble_scheduling") and platform != "ensemble") or (platform == "ensemble" and backend):
        yield ConfigSign.ENSEMBLE_PLATFORM, node, {}
    elif meant := backends.meant(backend):
        yield ConfigSign.BACKEND_MISSPELT, node, {"written": backend, "meant": meant}
    elif whole and not backend and platform != "ensemble" and platform not in backends.PLATFORMS:
        meant = backends.meant(platform) or (platform if platform in backends.KNOWN else None)
        yield ConfigSign.PLATFORM_UNKNOWN, node, {"written": platform} | ({"meant": meant} if meant else {})
    elif platform and backend in backends.PAIRED and backends.PLATFORMS.get(platform) != backend:
        yield ConfigSign.PLATFORM_AGAINST_BACKEND, node, {"written": platform, "other": backend}


def _ensemble(root: PbtxtField, whole: bool) -> Iterator[Fault]:
    if not (scheduling := root.last("ensemble_scheduling")):
        return
    for node in filter(None, map(root.last, ("instance_group", "optimization", "model_warmup"))):
        yield EnsembleSign.FIELD_FORBIDDEN, node, {"field": node.name}
    for step in scheduling.all("step") if whole else ():
        if field := next((name for name in ("model_name", "input_map", "output_map") if not step.last(name)), None):
            yield EnsembleSign.STEP_INCOMPLETE, step, {"field": field}


def _batch_limit(root: PbtxtField, whole: bool) -> int | None:
    return integer(node) if (node := root.last("max_batch_size")) else 0 if whole else None


def _batching(root: PbtxtField, whole: bool) -> Iterator[Fault]:
    limit, dynamic = _batch_limit(root, whole), root.last("dynamic_batching")
    if (limit or 0) < 0:
        yield ConfigSign.BATCH_NEGATIVE, root.all("max_batch_size")[-1], {}
    batcher = dynamic or root.last("sequence_batching", "oldest")
    for node in batcher.all("preferred_batch_size") if batcher and limit is not None else ():
        if (size := integer(node)) is not None and not 0 < size <= (limit or 0):
            yield ConfigSign.PREFERRED_BATCH, batcher or node, {"size": str(size), "most": str(limit)}
            break
    if dynamic and whole and (levels := integer(dynamic.last("priority_levels"))):
        default = dynamic.last("default_priority_level")
        if not default or integer(default) == 0 or (integer(default) or 0) > levels:
            yield ConfigSign.PRIORITY_LEVEL, dynamic, {"most": str(levels)}
    cache, decoupled = root.last("response_cache"), root.text("model_transaction_policy", "decoupled") in TRUE_WORDS
    if cache and decoupled and cache.text("enable") in TRUE_WORDS:
        yield ConfigSign.CACHE_UNSUPPORTED, cache, {"feature": "decoupled"}


def _groups(root: PbtxtField) -> Iterator[Fault]:
    backend = root.text("backend") or backends.PLATFORMS.get(root.text("platform") or "")
    for group in root.all("instance_group"):
        kind = group.text("kind")
        if kind in ("KIND_CPU", "KIND_MODEL") and group.last("gpus"):
            yield ConfigSign.GPUS_IN_CPU_GROUP, group, {"group_kind": kind}
        if backend == "tensorrt" and kind == "KIND_CPU":
            yield ConfigSign.GROUP_NEEDS_GPU, group, {}
        if backend and backend != "tensorrt" and group.last("profile"):
            yield ConfigSign.PROFILE_UNSUPPORTED, group, {}


def _parameters(root: PbtxtField) -> Iterator[Fault]:
    given: dict[str, PbtxtField] = {}
    for entry in root.all("parameters"):
        key, value = entry.text("key") or "", entry.text("value", "string_value") or ""
        first = given[key].text("value", "string_value") if key in given else None
        if first and first != value and not PLACEHOLDER.search(first):
            yield ConfigNotice.PARAMETER_REPEATED, entry, {"key": key, "first": first, "last": value}
        given[key] = entry
    for key, entry in given.items() if root.text("backend") == "python" else ():
        node = entry.last("value", "string_value") or entry
        if key == "FORCE_CPU_ONLY_INPUT_TENSORS" and node.value not in ("yes", "no"):
            yield ConfigSign.CPU_SWITCH_INVALID, node, {"written": node.value}
        if key == "EXECUTION_ENV_PATH" and node.value.startswith("$TRITON_MODEL_DIRECTORY"):
            yield PythonSign.ENVIRONMENT_ABSENT, node, {"single": node.value}


def _tensor(root: PbtxtField, tensor: PbtxtField, whole: bool) -> Iterator[Fault]:
    about = {"tensor": tensor.text("name") or f"an {tensor.name}"}
    dims, reshape = shape(tensor, "dims"), tensor.last("reshape")
    target = shape(reshape, "shape") if reshape else None
    # The other backends fill in what is left out from the model's file.
    strict = whole and (root.text("backend") or root.text("platform")) in ("python", "ensemble", "pytorch_libtorch")
    if strict and (field := next((name for name in ("name", "data_type", "dims") if not tensor.last(name)), None)):
        yield ConfigSign.TENSOR_INCOMPLETE, tensor, about | {"field": field}
    if not dims:
        return
    if any(size < 1 and size != -1 for size in (*dims, *(target or ()))):
        yield ConfigSign.DIMENSION_INVALID, tensor, about
    elif target is not None and _runs(dims) != _runs(target):
        yield ConfigSign.RESHAPE_INVALID, tensor, about | {"dims": show_shape(dims), "target": show_shape(target)}
    elif target == () and root.text("backend") == "python" and _batch_limit(root, whole) == 0:
        yield ConfigSign.SCALAR_UNBATCHED, tensor, about
    if tensor.text("format") in ("FORMAT_NHWC", "FORMAT_NCHW") and len(dims) != 3:
        yield ConfigSign.FORMAT_NEEDS_THREE, tensor, about


def _runs(dims: Shape) -> list[int]:
    """The element counts between the variable dimensions, which a reshape has to keep."""
    cuts = [-1, *(index for index, size in enumerate(dims) if size == -1), len(dims)]
    return [prod(dims[start + 1 : end][:64]) for start, end in pairwise(cuts)]
