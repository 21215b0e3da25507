summary: A setting or a request needs something that vLLM's V1 engine does not have.
description: >-
  V1 is the default from 0.8. Up to 0.10, vLLM falls back on V0 for such a launch unless `VLLM_USE_V1=1` is set. From
  0.11 there is no V0 engine.
cases:
  - message: VLLM_USE_V1=1 is not supported with {feature:text}.{:end}
    runtime: vllm
    title: VLLM_USE_V1=1 forces the V1 engine, which does not support {feature} in this release
    explanation: Left to itself, vLLM up to 0.10 would fall back on the V0 engine for that.
    fix: Unset VLLM_USE_V1, or set it to 0, on 0.10 or earlier. Otherwise do without {feature}, or upgrade.
  - message: is not supported. We recommend to remove {feature:text} from your config
    runtime: vllm
    title: This release of vLLM does not support {feature}
    explanation: The feature belonged to the V0 engine, which is gone from 0.11 on.
    fix: Remove {feature} from the launch.
  - message:
      - V1 does not yet support best_of
      - V1 does not support per request user
      - V1 does not support priority
    runtime: vllm
    fails_at: request
    title: The request uses best_of, priority or its own logits processor, which this V1 engine does not support
    explanation: V1 is the default from 0.8, and refuses the request where V0 served it.
    fix: >-
      Leave that field out; n gives several outputs, and a logits processor can be loaded with --logits-processors from
      0.10.1. Up to 0.10, VLLM_USE_V1=0 brings V0 back.
  - message: is not supported by the V1 Engine
    runtime: vllm
    severity: info
    title: vLLM fell back on the V0 engine, because V1 does not support a setting, the model or the GPU
    explanation: V0 is slower, and has prefix caching and chunked prefill off by default.
    fix: Nothing is needed for it to work. For V1, remove the setting that the quoted line names, or upgrade.
examples:
  - input: 'NotImplementedError: VLLM_USE_V1=1 is not supported with --task embed.'
    expect: VLLM_USE_V1=1 forces the V1 engine, which does not support --task embed in this release
  - input: >-
      NotImplementedError: Concurrent Partial Prefill is not supported. We recommend to remove Concurrent Partial
      Prefill from your config.
    expect: This release of vLLM does not support Concurrent Partial Prefill
  - input: 'ValueError: vLLM V1 does not yet support best_of.'
    expect: The request uses best_of, priority or its own logits processor
  - input: >-
      WARNING 05-12 10:00:00 [arg_utils.py:1583] --kv-cache-dtype is not supported by the V1 Engine. Falling back to V0.
    expect: vLLM fell back on the V0 engine, because V1 does not support a setting
  - input: VLLM_USE_V1=1 vllm serve org/model
    expect: null
