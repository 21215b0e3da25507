summary: The checkpoint's list of quantised layers does not fit the runtime's layers.
description: >-
  Layers that the runtime fuses must be quantised alike, and compressed-tensors must either target or ignore each layer.
cases:
  - message:
      - Detected some but not all shards of
      - different quantization schemes for
    title: Layers that the runtime fuses into one are not all quantised alike
    explanation: >-
      The runtime joins q_proj, k_proj and v_proj, and gate_proj and up_proj. The checkpoint quantises only some of a
      group, or its list of skipped layers names only some.
    fix: >-
      Name all of a group or none in the ignored layers of quantization_config, as the weights really are. If the
      weights differ, quantise again with one scheme for each group.
  - message: Unable to find matching target for {layer:word} in the compressed-tensors
    title: The checkpoint's quantization_config neither targets nor ignores {layer}
    explanation: >-
      The runtime's name for that layer differs from the quantising tool's, or the layer was left out of both lists.
    fix: >-
      If its weights are not quantised, add it to "ignore" in config.json, with a re: pattern for all such layers.
      Otherwise upgrade the runtime.
examples:
  - input: 'ValueError: Detected some but not all shards of model.layers.0.self_attn.qkv_proj are quantized.'
    expect: Layers that the runtime fuses into one are not all quantised alike
  - input: 'ValueError: Unable to find matching target for visual.merger.mlp.0 in the compressed-tensors config.'
    expect: The checkpoint's quantization_config neither targets nor ignores visual.merger.mlp.0
  - input: vllm serve org/model --quantization compressed-tensors
    expect: null
