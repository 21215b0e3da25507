"""The engine or the ONNX model needs a TensorRT plugin that is not loaded.

A plugin lives in a library of its own, which the process must load before the engine. While it parses ONNX, TensorRT
also looks for a plugin for any operator that it does not know.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.tracebacks import earlier_errors
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.rule import Example, Message, Problem, Subject, Wording, error, rule

LIBRARY_NOT_OPENED = Message(Wording("Cannot open plugin library: ", then=r"(?P<library>[^\s:]*)"), runtime="edge-llm")
LIBRARY_NOT_FOUND_BY_BUILDER = Message(
    Wording("plugin library not found: ", then=r"(?P<library>\S*edgellm\w*\.so)"), runtime="edge-llm"
)
PLUGIN_ABSENT = Message(
    Wording("getPluginCreator could not find plugin", then=r":? (?P<plugin>\w+)"),
    Wording("Cannot find plugin: ", then=r"(?P<plugin>\w+)"),
    "Cannot deserialize plugin since corresponding IPluginCreator",
    "Plugin not found, are the plugin name, version, and namespace correct",
)

_LLM_PLUGINS = re.compile("GPTAttention|Gemm|WeightOnly|AllReduce|AllGather|Lookup|BertAttention")
_ABSENT = "getPluginCreator could not find plugin: {} version: 1"


@rule(
    confirmed_by=[LIBRARY_NOT_OPENED, LIBRARY_NOT_FOUND_BY_BUILDER, PLUGIN_ABSENT],
    supersedes=["export-not-usable"],
    examples=[
        Example(triton_log(_ABSENT.format("GPTAttention")), expect="This is a TensorRT-LLM engine"),
        Example(triton_log(_ABSENT.format("MyLayer")), expect="TensorRT cannot find the plugin MyLayer"),
        Example(
            "[10:00:00.000] [ERROR] [trtUtils.h:1:f] Cannot open plugin library: build/libNvInfer_edgellm_plugin.so: "
            "cannot "
            "open shared object file",
            expect="Set EDGELLM_PLUGIN_PATH to its full path. The default is relative",
        ),
        Example(
            "FileNotFoundError: plugin library not found: build/libNvInfer_edgellm_plugin.so",
            expect="Run from the project's root, where build/ is",
        ),
        Example("[10:00:00.000] [INFO] [llm_inference.cpp:1:f] EDGELLM_PLUGIN_PATH variable is not set.", expect=None),
    ],
    sources=["https://github.com/NVIDIA/TensorRT-Edge-LLM/issues/92"],
)
def check(subject: Subject) -> Iterator[Problem]:
    if not subject.confirmed:
        return
    plugin, library = subject.field("plugin"), subject.field("library")
    if library:
        title = f"The plugin library {library} cannot be opened"
    elif plugin:
        title = f"TensorRT cannot find the plugin {plugin}"
    else:
        title = "TensorRT cannot find a plugin that the model needs"
    if subject.symptoms(LIBRARY_NOT_FOUND_BY_BUILDER):
        fix = (
            "Run from the project's root, where build/ is, or give the builder its full path with --plugin-path. "
            "Set EDGELLM_PLUGIN_PATH to the same for the runtime."
        )
    elif library:
        fix = (
            "Set EDGELLM_PLUGIN_PATH to its full path. The default is relative, and works only from the project's root."
        )
    elif plugin and _LLM_PLUGINS.match(plugin):
        fix = (
            "This is a TensorRT-LLM engine: load it with the tensorrtllm backend, or after importing tensorrt_llm, of "
            "the version that built it. Plain TensorRT and trtexec lack its plugins."
        )
    else:
        fix = (
            "Load the library that has it first: in Triton with --backend-config=tensorrt,plugins=/path/lib.so or "
            "LD_PRELOAD, and in trtexec with --plugins. If it is a standard ONNX operator, upgrade TensorRT."
        )
    yield error(
        title=title,
        explanation="Custom layers are not inside the engine. They are in a plugin library, built for the same "
        "TensorRT version.",
        fix=fix,
        evidence=[],
        folds=earlier_errors(subject, subject.confirmed),
    )
