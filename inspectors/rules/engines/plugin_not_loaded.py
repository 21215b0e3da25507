"""The engine or the ONNX model needs a TensorRT plugin that is not loaded.

A plugin lives in a library of its own, which the process must load before the engine. While it parses ONNX, TensorRT
also looks for a plugin for any operator that it does not know.
"""

import re
from collections.abc import Iterator

from inspectors.diagnosis.context.gpu_faults import fault
from inspectors.diagnosis.examples.common import triton_log
from inspectors.diagnosis.rule import Example, Message, Problem, Scope, Subject, Wording, error, rule
from inspectors.facts.topics.engines import EngineSign

PLUGIN_ABSENT = Message(
    Wording("Cannot open plugin library: ", then=r"(?P<library>[^\s:]*)", runtime="edge-llm"),
    Wording("plugin library not found: ", then=r"(?P<library>\S*edgellm\w*\.so)(?P<python>)", runtime="edge-llm"),
    Wording("getPluginCreator could not find plugin", then=r":? (?P<plugin>\w+)"),
    Wording("Cannot find plugin: ", then=r"(?P<plugin>\w+)"),
    "Cannot deserialize plugin since corresponding IPluginCreator",
    "Plugin not found, are the plugin name, version, and namespace correct",
)

_LLM_PLUGINS = re.compile("GPTAttention|Gemm|WeightOnly|AllReduce|AllGather|Lookup|BertAttention")
_ABSENT = "getPluginCreator could not find plugin: {} version: 1"


@rule(
    Scope.DEPLOYMENT,
    examples=[
        Example(triton_log(_ABSENT.format("GPTAttention")), expect="TensorRT cannot find the plugin GPTAttention"),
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
    if not (found := fault(subject, PLUGIN_ABSENT)):
        return
    plugin, library = found.detail("plugin"), found.detail("library")
    if library:
        title = f"The plugin library {library} cannot be opened"
        fix = (
            "Set EDGELLM_PLUGIN_PATH to its full path. The default is relative, and works only from the project's root."
        )
        if "python" in found.seen[0].details:
            fix = (
                "Run from the project's root, where build/ is, or give the builder its full path with --plugin-path. "
                "Set EDGELLM_PLUGIN_PATH to the same for the runtime."
            )
    else:
        title = f"TensorRT cannot find {f'the plugin {plugin}' if plugin else 'a plugin that the model needs'}"
        fix = (
            "This is a TensorRT-LLM engine: load it with the tensorrtllm backend, or after importing tensorrt_llm, of "
            "the version that built it. Plain TensorRT and trtexec lack its plugins."
            if _LLM_PLUGINS.match(plugin)
            else "Load the library that has it first: in Triton with --backend-config=tensorrt,plugins=/path/lib.so or "
            "LD_PRELOAD, and in trtexec with --plugins. If it is a standard ONNX operator, upgrade TensorRT."
        )
    why = "Custom layers are not inside the engine. They are in a plugin library, built for the same TensorRT version."
    unparsed = subject.symptoms(EngineSign.ONNX_REFUSED)
    yield error(title=title, explanation=why, fix=fix, evidence=found.seen, folds=[*found.lead_up, *unparsed])
