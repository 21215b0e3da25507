summary: Asynchronous scheduling is on beside a kind of speculative decoding that it does not support.
description: The launch alone shows the fault only for the releases of vLLM that allow no kind at all.
cases:
  - message:
      - speculative decoding is not supported with async scheduling
      - async scheduling is only supported with EAGLE
      - async scheduling with spec decoding doesn't yet support
    runtime: vllm
    settings:
      async_scheduling: true
      speculative_config|speculative_model|speculative_config.method|speculative_config.model: true
    versions: {before: 0.11.1, since: '0.10'}
    title: Asynchronous scheduling does not support this speculative decoding set-up in this release
    explanation: Up to 0.11.0 it works with none. Later releases allow EAGLE and MTP, with restrictions.
    fix: Remove --async-scheduling. Where it is the default, pass --no-async-scheduling.
    patch: {async_scheduling: null}
examples:
  - input: |
      pip install vllm==0.11.0
      vllm serve org/model --async-scheduling --speculative-config '{"method": "ngram", "num_speculative_tokens": 3}'
    expect: Asynchronous scheduling does not support this speculative decoding set-up in this release
  - input: 'ValueError: Currently, speculative decoding is not supported with async scheduling.'
    expect: Asynchronous scheduling does not support this speculative decoding set-up in this release
  - input: |
      pip install vllm==0.11.0
      vllm serve org/model --async-scheduling
    expect: null
