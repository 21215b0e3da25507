summary: The method of speculative decoding is missing or unknown, or does not suit the model.
description: Methods are added from release to release, and most need support in the target model's code or weights.
cases:
  - message:
      - num_speculative_tokens was provided without
      - num_speculative_tokens was provided but without
    runtime: vllm
    title: num_speculative_tokens is set, but no draft model or method is
    explanation: vLLM infers one only for a model that has MTP layers of its own.
    fix: Add "method" (ngram, eagle, eagle3 or mtp) to --speculative-config, and "model" for a draft with weights.
  - message:
      - Eagle3 is only supported for
      - Model does not support EAGLE3 interface
      - 'Unsupported speculative method: '''
    runtime: vllm
    title: This release has no such speculative method for the model
    explanation: EAGLE-3 needs support in the target model's code, and mtp needs a checkpoint with MTP layers.
    fix: Upgrade vLLM, or choose another method in --speculative-config; ngram works with any model.
  - message: speculative method only support {:text} now, but get {method:word}
    runtime: fastdeploy
    title: FastDeploy has no speculative method {method}
    explanation: FastDeploy refuses to start with a method that it does not know.
    fix: Set method in --speculative-config to one that the quoted line lists, such as mtp.
examples:
  - input: 'ValueError: num_speculative_tokens was provided but without speculative model.'
    expect: num_speculative_tokens is set, but no draft model or method is
  - input: 'RuntimeError: Model does not support EAGLE3 interface but aux_hidden_state_outputs was requested'
    expect: This release has no such speculative method for the model
  - input: 'AssertionError: speculative method only support [''ngram_match'', ''mtp''] now, but get eagle.'
    expect: FastDeploy has no speculative method eagle
  - input: 'vllm serve org/model --speculative-config ''{"method": "ngram", "num_speculative_tokens": 3}'''
    expect: null
