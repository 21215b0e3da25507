summary: The speculative algorithm needs a draft model, and the launch names none.
description: An EAGLE-3 head is a checkpoint of its own.
cases:
  - runtime: sglang
    settings: {speculative_algorithm|speculative_algo: eagle3}
    absent: [speculative_draft_model_path|speculative_draft_model|speculative_draft]
    title: --speculative-algorithm is EAGLE3, without --speculative-draft-model-path
    explanation: SGLang then loads the target a second time as its own draft, and fails.
    fix: Add --speculative-draft-model-path with an EAGLE-3 head trained for this model.
examples:
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model --speculative-algorithm EAGLE3
    expect: --speculative-algorithm is EAGLE3, without --speculative-draft-model-path
  - input: |
      pip install sglang==0.5.5
      python -m sglang.launch_server --model-path org/model --speculative-algorithm EAGLE3 --speculative-draft-model-path org/model-EAGLE3
    expect: null
