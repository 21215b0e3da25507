summary: A backend's library was built for another release of Triton, or of TensorRT-LLM.
description: It shows as an undefined symbol or a refused API version when the first model of that backend loads.
sources:
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/618
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/662
  - https://github.com/triton-inference-server/server/issues/3450
  - https://github.com/triton-inference-server/server/issues/3607
cases:
  - message:
      - backend API version does not support this backend
      - 'Triton TRITONBACKEND API version: {:word} does not support '
      - '.so: undefined symbol: TRITONBACKEND_'
      - '.so: undefined symbol: TRITONSERVER_'
    runtime: triton
    title: A backend was built for another release of Triton than the server that loads it
    explanation: A backend is compiled against one version of the backend API. One built from main is usually too new.
    fix: >-
      Build the backend from the server's own release branch (rYY.MM), with the same value for TRITON_BACKEND_REPO_TAG,
      TRITON_CORE_REPO_TAG and TRITON_COMMON_REPO_TAG. Or use the image that ships it.
  - message:
      - 'libtriton_tensorrtllm.so: undefined symbol: _Z'
      - 'libtriton_tensorrtllm_common.so: undefined symbol: _Z'
    runtime: triton
    title: The TensorRT-LLM backend was built against another tensorrt_llm than the one that is installed
    explanation: >-
      The backend links against the package's libraries. A pip install of another tensorrt_llm into the image replaces
      them, as does a build with another C++ ABI.
    fix: >-
      Use the tritonserver image that ships the TensorRT-LLM release you want, and install no other into it. An engine
      built by another release needs a rebuild.
examples:
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Unsupported: Triton backend API version
      does not support this backend
    expect: another release of Triton
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] failed to load 'ranker' version 1: Not found: unable to load shared
      library: libtriton_tensorrtllm.so: undefined symbol: _ZNK12tensorrt
    expect: built against another tensorrt_llm
  - input: 'E0102 10:00:00.000001 7 server.cc:100] Triton TRITONBACKEND API version: 1.19'
    expect: null
