"""A whole repository of two Python models and their ensemble, and ways to change it. A seed picks the details."""

import random
import re

MODEL = """class TritonPythonModel:
    def execute(self, requests):
        return []
"""
STEPS = ("lexer", "ranker")
NAMES = (*STEPS, "chain")

FILES = {
    "lexer/config.pbtxt": """name: "lexer"
backend: "python"
max_batch_size: 8
input [
  { name: "TEXT" data_type: TYPE_STRING dims: [ 1 ] },
  { name: "LANGUAGE" data_type: TYPE_STRING dims: [ 1 ] optional: true }
]
output [
  { name: "IDS" data_type: TYPE_INT32 dims: [ 16 ] },
  { name: "MASK" data_type: TYPE_BOOL dims: [ 16 ] }
]
""",
    "lexer/1/model.py": MODEL,
    "ranker/config.pbtxt": """name: "ranker"
backend: "python"
max_batch_size: 8
input [
  { name: "IDS" data_type: TYPE_INT32 dims: [ 16 ] },
  { name: "MASK" data_type: TYPE_BOOL dims: [ 16 ] }
]
output [
  { name: "SCORES" data_type: TYPE_FP32 dims: [ 4 ] },
  { name: "STATE" data_type: TYPE_STRING dims: [ 1 ] }
]
""",
    "ranker/1/model.py": MODEL,
    "chain/config.pbtxt": """name: "chain"
platform: "ensemble"
max_batch_size: 8
input [ { name: "text" data_type: TYPE_STRING dims: [ 1 ] } ]
output [ { name: "scores" data_type: TYPE_FP32 dims: [ 4 ] } ]
ensemble_scheduling {
  step [
    {
      model_name: "lexer"
      model_version: -1
      input_map { key: "TEXT" value: "text" }
      output_map { key: "IDS" value: "ids" }
      output_map { key: "MASK" value: "mask" }
    },
    {
      model_name: "ranker"
      model_version: -1
      input_map { key: "IDS" value: "ids" }
      input_map { key: "MASK" value: "mask" }
      output_map { key: "SCORES" value: "scores" }
    }
  ]
}
""",
    "chain/1": None,
}


class Repository:
    """Files by name; None is an empty folder. `step` is the step that a change applies to, unless it names a model."""

    def __init__(self, seed):
        self.files, self.random = dict(FILES), random.Random(seed)
        self.step = self.pick(*STEPS)

    def pick(self, *choices):
        return self.random.choice(choices)

    def swap(self, old, new, model=None):
        name = f"{model or self.step}/config.pbtxt"
        assert old in self.files[name]
        self.files[name] = self.files[name].replace(old, new, 1)
        return self

    def add(self, line, model=None):
        self.files[f"{model or self.step}/config.pbtxt"] += line + "\n"
        return self

    def parameter(self, key, value):
        return self.add(f'parameters {{ key: "{key}" value {{ string_value: "{value}" }} }}')

    def put(self, name, text=None):
        self.files[f"{self.step}/{name}"] = text
        return self

    def move(self, old, new):
        self.files[f"{self.step}/{new}"] = self.files.pop(f"{self.step}/{old}")
        return self

    def drop(self, prefix):
        self.files = {name: text for name, text in self.files.items() if not name.startswith(prefix)}
        return self

    def version(self, line):
        return self.swap(f'"{self.step}"\n      model_version: -1', f'"{self.step}"\n      {line}', "chain")

    def warm_up(self, tensor):
        """For the ranker, which takes 16 IDs and a mask."""
        mask = 'inputs { key: "MASK" value { data_type: TYPE_BOOL dims: [ 16 ] zero_data: true } }'
        ids = f'inputs {{ key: "IDS" value {{ data_type: TYPE_INT32 {tensor} }} }}'
        self.files["ranker/1/model.py"] = "import triton_python_backend_utils as pb\n" + MODEL.replace(
            "[]", "[pb.InferenceResponse([]) for _ in requests]"
        )
        return self.add(f'model_warmup {{ name: "zeros" batch_size: 1 {ids} {mask} }}', "ranker")

    def renamed(self, suffix, every=False):
        """The changed models and the ensemble get names of their own, so that one server can hold every repository."""
        changed = {name.partition("/")[0] for name, _ in self.files.items() ^ FILES.items()} | {"chain"}
        names = re.compile(rf"\b(?:{'|'.join(NAMES if every else changed & set(NAMES))})\b")
        return {
            names.sub(rf"\g<0>{suffix}", name): text and names.sub(rf"\g<0>{suffix}", text)
            for name, text in self.files.items()
        }


BATCH, SCORES = "max_batch_size: 8", "TYPE_FP32 dims: [ 4 ]"
LAST_MAP, MASK_MAP = 'output_map { key: "SCORES" value: "scores" }', 'input_map { key: "MASK" value: "mask" }'
DECOUPLED, CACHED = "model_transaction_policy { decoupled: true }", "response_cache { enable: true }"


def _two_streams(r):
    """The ranker takes the IDs of a decoupled step, and a mask straight from the request."""
    r.add(DECOUPLED, "lexer").swap('output_map { key: "MASK" value: "mask" }', "", "chain")
    r.swap("input [ ", 'input [ { name: "mask" data_type: TYPE_BOOL dims: [ 16 ] }, ', "chain")


def _loop(r):
    r.swap(LAST_MAP, LAST_MAP + ' output_map { key: "STATE" value: "state" }', "chain")
    r.swap('value: "text" }', 'value: "text" } input_map { key: "LANGUAGE" value: "state" }', "chain")


# By the rule that must name the fault.
HARMFUL = {
    "invalid-model-config": {
        "unknown field": lambda r: r.add(r.pick("max_batchsize: 4", "dynamic_batch { }")),
        "quoted number": lambda r: r.swap(BATCH, 'max_batch_size: "8"', r.pick(*NAMES)),
        "missing comma": lambda r: r.swap("] },\n", "] }\n"),
        "unknown type": lambda r: r.swap("TYPE_INT32", r.pick("TYPE_INT", "INT32", "TYPE_FLOAT32")),
        "two schedulers": lambda r: r.add("dynamic_batching { }\nsequence_batching { }"),
    },
    "unfilled-placeholder": {
        "placeholder": lambda r: r.swap(BATCH, "max_batch_size: ${triton_max_batch_size}", r.pick(*NAMES)),
    },
    "model-name-mismatch": {"another name": lambda r: r.swap(f'"{r.step}"', '"copy"')},
    "backend-not-identified": {
        "misspelt backend": lambda r: r.swap('"python"', r.pick('"pyhton"', '"Python"', '"python3"')),
        "backend as platform": lambda r: r.swap("backend:", "platform:"),
    },
    "invalid-tensor": {
        "no type": lambda r: r.swap("data_type: TYPE_STRING dims: [ 1 ] }\n]", "dims: [ 1 ] }\n]", "ranker"),
        "no dims": lambda r: r.swap("dims: [ 1 ] optional", "optional", "lexer"),
        "bad dimension": lambda r: r.swap("[ 1 ] optional", f"[ {r.pick(0, -2)} ] optional", "lexer"),
        "reshape of another size": lambda r: r.swap(SCORES, SCORES + " reshape { shape: [ 2, 3 ] }", "ranker"),
        "image format": lambda r: r.swap("optional: true", "optional: true format: FORMAT_NCHW", "lexer"),
    },
    "invalid-batching": {
        "preferred batch": lambda r: r.add(f"dynamic_batching {{ preferred_batch_size: [ 4, {r.pick(9, 16, 64)} ] }}"),
        "priority": lambda r: r.add(
            f"dynamic_batching {{ priority_levels: 2 {r.pick('', 'default_priority_level: 3')} }}"
        ),
        "negative batch": lambda r: r.swap(BATCH, "max_batch_size: -1", "chain"),
    },
    "response-cache-unsupported": {
        "cached stream": lambda r: r.add(CACHED).add(DECOUPLED),
    },
    "invalid-instance-group": {
        "CPU group with GPUs": lambda r: r.add(
            f"instance_group {{ kind: {r.pick('KIND_CPU', 'KIND_MODEL')} gpus: 0 }}"
        ),
        "profile": lambda r: r.add('instance_group { kind: KIND_CPU profile: "0" }'),
    },
    "instance-group-gpu-absent": {
        "GPU group": lambda r: r.add("instance_group { kind: KIND_GPU }"),
        "absent GPU": lambda r: r.add("instance_group { kind: KIND_GPU gpus: [ 1 ] }"),
    },
    "invalid-warm-up": {
        "variable warm-up": lambda r: r.warm_up("dims: [ -1 ] zero_data: true"),
        "warm-up without data": lambda r: r.warm_up("dims: [ 16 ]"),
    },
    "invalid-python-parameter": {
        "switch": lambda r: r.parameter("FORCE_CPU_ONLY_INPUT_TENSORS", r.pick("true", "Yes", "0")),
    },
    "python-environment-missing": {
        "environment with one dollar": lambda r: r.parameter(
            "EXECUTION_ENV_PATH", "$TRITON_MODEL_DIRECTORY/env.tar.gz"
        ),
    },
    "no-model-version": {
        "ensemble without a version": lambda r: r.drop("chain/1"),
        "named version": lambda r: r.move("1/model.py", f"{r.pick('v1', '01', 'latest')}/model.py"),
        "model beside its config": lambda r: r.move("1/model.py", "model.py"),
        "absent version": lambda r: r.add("version_policy { specific { versions: [ 2 ] } }"),
    },
    "model-file-missing": {
        "another file name": lambda r: r.move("1/model.py", f"1/{r.pick('main.py', 'Model.py')}"),
        "file one level down": lambda r: r.move("1/model.py", "1/src/model.py"),
        "absent named file": lambda r: r.add('default_model_filename: "serve.py"'),
        "empty newer version": lambda r: r.put("2"),
    },
    "stray-repository-folder": {
        "notebook folder": lambda r: r.files.update({".ipynb_checkpoints/notes.txt": "notes"}),
    },
    "invalid-ensemble": {
        "ensemble as backend": lambda r: r.swap("platform:", "backend:", "chain"),
        "ensemble with a backend": lambda r: r.add('backend: "python"', "chain"),
        "ensemble with instances": lambda r: r.add("instance_group { count: 2 kind: KIND_CPU }", "chain"),
        "optimised ensemble": lambda r: r.add("optimization { }", "chain"),
        "step without outputs": lambda r: r.swap(LAST_MAP, "", "chain"),
    },
    "ensemble-step-missing": {
        "misspelt step": lambda r: r.swap(f'"{r.step}"', f'"{r.step}s"', "chain"),
    },
    "ensemble-contains-itself": {
        "its own step": lambda r: r.swap(f'"{r.step}"', '"chain"', "chain"),
    },
    "ensemble-step-version-absent": {
        "no step version": lambda r: r.version(""),
        "absent step version": lambda r: r.version(f"model_version: {r.pick(2, 7)}"),
        "replaced step version": lambda r: r.put("2/model.py", MODEL).version("model_version: 1"),
    },
    "ensemble-batch-above-step": {
        "larger ensemble batch": lambda r: r.swap(BATCH, f"max_batch_size: {r.pick(9, 128)}", "chain"),
        "smaller step batch": lambda r: r.swap(BATCH, f"max_batch_size: {r.pick(1, 4)}"),
    },
    "ensemble-tensor-missing": {
        "renamed input": lambda r: r.swap('"IDS"', '"TOKENS"', "ranker"),
        "renamed output": lambda r: r.swap('"IDS"', '"TOKENS"', "lexer"),
    },
    "ensemble-tensor-unconnected": {
        "unused input": lambda r: r.add('input { name: "seed" data_type: TYPE_INT32 dims: 1 optional: true }', "chain"),
        "unmapped output": lambda r: r.add('output { name: "extra" data_type: TYPE_INT32 dims: 1 }', "chain"),
        "unused tensor": lambda r: r.swap(LAST_MAP, LAST_MAP + ' output_map { key: "STATE" value: "state" }', "chain"),
        "misspelt tensor": lambda r: r.swap(MASK_MAP, MASK_MAP.replace('"mask"', '"masks"'), "chain"),
        "tensor written twice": lambda r: r.swap(
            LAST_MAP, LAST_MAP + ' output_map { key: "STATE" value: "ids" }', "chain"
        ),
        "required input": lambda r: r.swap(" optional: true", "", "lexer"),
        "loop": _loop,
    },
    "ensemble-tensors-disagree": {
        "another type": lambda r: r.swap("TYPE_INT32", r.pick("TYPE_INT64", "TYPE_UINT32")),
        "another shape": lambda r: r.swap("[ 16 ]", r.pick("[ 32 ]", "[ -1, 16 ]", "[ 4, 4 ]")),
        "another output shape": lambda r: r.swap("[ 4 ]", "[ 5 ]", "chain"),
    },
    "ensemble-mixes-streams": {"two streams": _two_streams},
}

HARMLESS = {
    "no change": lambda r: None,
    "comment": lambda r: r.add("# max_batch_size: ${size}", "chain"),
    "no name": lambda r: r.swap(f'name: "{r.step}"\n', ""),
    "no backend": lambda r: r.swap('backend: "python"\n', ""),
    "CRLF": lambda r: r.files.update({"chain/config.pbtxt": FILES["chain/config.pbtxt"].replace("\n", "\r\n")}),
    "quoted placeholder": lambda r: r.parameter("threshold", "${threshold}"),
    "repeated parameter": lambda r: r.parameter("mode", "a").parameter("mode", "b"),
    "valid switch": lambda r: r.parameter("FORCE_CPU_ONLY_INPUT_TENSORS", r.pick("yes", "no")),
    "smaller ensemble batch": lambda r: r.swap(BATCH, f"max_batch_size: {r.pick(1, 4)}", "chain"),
    "unbatched ensemble": lambda r: r.swap(BATCH, "max_batch_size: 0", "chain"),
    "batch in the dims": lambda r: (
        r.swap(BATCH, "", "chain").swap("[ 1 ]", "[ -1, 1 ]", "chain").swap("[ 4 ]", "[ 2, 4 ]", "chain")
    ),
    "unbatched step": lambda r: r.swap(BATCH, "max_batch_size: 0"),
    "larger step batch": lambda r: r.swap(BATCH, f"max_batch_size: {r.pick(16, 256)}"),
    "variable dimension": lambda r: r.swap("[ 16 ]", "[ -1 ]"),
    "variable output": lambda r: r.swap("[ 4 ]", "[ -1 ]", "chain"),
    "reshape": lambda r: r.swap(SCORES, SCORES + " reshape { shape: [ 2, 2 ] }", "ranker"),
    "scalar reshape": lambda r: r.swap("optional: true", "optional: true reshape { shape: [ ] }", "lexer"),
    "reshaped ensemble input": lambda r: r.swap("dims: [ 1 ]", "dims: [ 1, 1 ] reshape { shape: [ 1 ] }", "chain"),
    "preferred batch that fits": lambda r: r.add("dynamic_batching { preferred_batch_size: [ 4, 8 ] }"),
    "priorities": lambda r: r.add("dynamic_batching { priority_levels: 2 default_priority_level: 2 }"),
    "bounded queue": lambda r: r.add("dynamic_batching { default_queue_policy { max_queue_size: 4 } }"),
    "no instances": lambda r: r.add("instance_group { count: 0 kind: KIND_CPU }"),
    "automatic group": lambda r: r.add("instance_group { count: 1 }"),
    "decoupled step": lambda r: r.add(DECOUPLED),
    "warm-up": lambda r: r.warm_up("dims: [ 16 ] zero_data: true"),
    "pinned step version": lambda r: r.version("model_version: 1"),
    "later version": lambda r: r.move("1/model.py", f"{r.pick(3, 20240101)}/model.py"),
    "version zero": lambda r: r.move("1/model.py", "0/model.py").version(""),
    "empty older version": lambda r: r.move("1/model.py", "2/model.py").put("1"),
    "pinned older version": lambda r: r.put("2").add("version_policy { specific { versions: [ 1 ] } }"),
    "one of two versions": lambda r: r.add("version_policy { specific { versions: [ 1, 2 ] } }"),
    "all versions": lambda r: r.put("2/model.py", MODEL).add("version_policy { all { } }").version("model_version: 1"),
    "named file": lambda r: r.move("1/model.py", "1/serve.py").add('default_model_filename: "serve.py"'),
    "other folders": lambda r: r.put("data/words.txt", "a").put("1/helper.py", "X = 1"),
    "file at the top": lambda r: r.files.update({"notes.txt": "notes"}),
    "optional input mapped": lambda r: r.swap(
        'value: "text" }', 'value: "text" } input_map { key: "LANGUAGE" value: "text" }', "chain"
    ),
    "inner tensor as output": lambda r: r.add('output { name: "ids" data_type: TYPE_INT32 dims: 16 }', "chain"),
    "repeated key": lambda r: r.swap(MASK_MAP, 'input_map { key: "MASK" value: "old" } ' + MASK_MAP, "chain"),
    "repeated output": lambda r: r.add('output { name: "STATE" data_type: TYPE_STRING dims: 1 }', "ranker"),
}
