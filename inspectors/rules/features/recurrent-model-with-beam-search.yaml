summary: A model with recurrent layers is built for beam search.
description: TensorRT-LLM runs Mamba and other recurrent models with a beam width of 1 only.
cases:
  - message: RNN based model doesn't support beam search
    runtime: tensorrt-llm
    settings: {fact.architecture: {contains: [mamba, recurrent]}, build.max_beam_width: {not: [1]}}
    title: A recurrent model is built for beam search
    explanation: A recurrent layer keeps one state for each request, and cannot fork it into beams.
    fix: Rebuild the engine with --max_beam_width 1.
examples:
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "MambaForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "max_beam_width": 2}}
    expect: --max_beam_width 1
  - input: |
      {"version": "0.16.0",
       "pretrained_config": {"architecture": "MambaForCausalLM", "num_hidden_layers": 28, "num_attention_heads": 28},
       "build_config": {"plugin_config": {"use_paged_context_fmha": true}, "max_beam_width": 1}}
    expect: null
