summary: The weights are a pickle, and PyTorch or Transformers will not load it.
description: A damaged file gives a similar error, so this is reported only when the log names no other cause.
cases:
  - message:
      - we now require users to upgrade torch to at least v2.6
      - 'UnpicklingError: Weights only load failed'
    last_resort: true
    title: The weights are a pickle (.bin or .pt), which this PyTorch or Transformers refuses to load
    explanation: >-
      A pickle can run code. Transformers wants PyTorch 2.6 or later for it, and that loads plain tensors only.
    fix: >-
      Use the model's safetensors files, or convert it once with save_pretrained. If the quoted line asks for it,
      upgrade torch to 2.6.
examples:
  - input: >-
      ValueError: Due to a serious vulnerability issue in `torch.load`, we now require users to upgrade torch to at
      least v2.6 in order to use the function.
    expect: The weights are a pickle (.bin or .pt)
  - input: '_pickle.UnpicklingError: Weights only load failed. Unsupported operand 118'
    expect: null
