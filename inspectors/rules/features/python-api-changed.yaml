summary: A script uses a part of vLLM's Python API that this release no longer has.
description: >-
  The script was written for another release. Arguments of `LLM.generate` and `SamplingParams` have been removed or
  renamed, and the V1 engine keeps the model in another process.
cases:
  - message: generate() got an unexpected keyword argument 'prompt_token_ids'
    runtime: vllm
    title: The script passes prompt_token_ids to LLM.generate, which no longer takes it
    explanation: Token ids now go in the prompt itself.
    fix: >-
      Call generate([{{"prompt_token_ids": ids}}, ...], sampling_params), or pin the vLLM that the script was written
      for.
  - message:
      text: 'TypeError: Unexpected keyword argument ''{name:word}'''
      generic: true
    runtime: vllm
    certainty: likely
    title: SamplingParams has no field {name} in this release
    explanation: >-
      The script was written for another release. guided_decoding became structured_outputs, and use_beam_search became
      LLM.beam_search.
    fix: Remove or rename {name}, or install the vLLM that the script pins.
  - message: '''LLMEngine'' object has no attribute ''model_executor'''
    runtime: vllm
    title: The script reaches into model_executor, which the V1 engine keeps in another process
    explanation: The script was written for the V0 engine, the default before 0.8.
    fix: >-
      Set VLLM_ENABLE_V1_MULTIPROCESSING=0, or use LLM.collective_rpc or LLM.apply_model. Up to 0.10, VLLM_USE_V1=0 also
      works.
examples:
  - input: 'TypeError: LLM.generate() got an unexpected keyword argument ''prompt_token_ids'''
    expect: The script passes prompt_token_ids to LLM.generate, which no longer takes it
  - input: |
      pip install vllm==0.11.0
      vllm serve org/model
      TypeError: Unexpected keyword argument 'use_beam_search'
    expect: SamplingParams has no field use_beam_search in this release
  - input: 'AttributeError: ''LLMEngine'' object has no attribute ''model_executor'''
    expect: The script reaches into model_executor
  - input: 'TypeError: Unexpected keyword argument ''colour'''
    expect: null
