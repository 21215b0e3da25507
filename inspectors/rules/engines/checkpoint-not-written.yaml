summary: A converter or the quantiser fails to turn the model into a usable checkpoint.
description: The quantiser's failure is only a warning, so it often shows later, as a missing config.json.
sources:
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1662
  - https://github.com/NVIDIA/Model-Optimizer/issues/153
cases:
  - message:
      text: 'You are trying to save a non contiguous tensor: `{tensor:text}`'
      generic: true
    runtime: tensorrt-llm
    title: The converter cannot save {tensor}, because splitting left it non-contiguous
    explanation: >-
      Safetensors writes only contiguous tensors, and this release's converter hands it a slice or a transpose. The
      model's files are not at fault.
    fix: Convert with a later release. Or, in the converter, call .contiguous() on each weight before it is saved.
  - message:
      - Cannot export model to the model_config
      - Deploying quantized model {:word} is not supported
    runtime: tensorrt-llm
    title: The quantiser calibrated the model, and cannot export it as a TensorRT-LLM checkpoint
    explanation: >-
      The quantiser's exporter does not know this architecture, or this format for it. It saves a .pth file in place of
      config.json and the rank files, and trtllm-build cannot use that.
    fix: >-
      Quantise with a later TensorRT-LLM, which brings a later nvidia-modelopt. For a recent model, export in the
      Hugging Face format and serve that on the PyTorch backend. Weight-only conversion needs no quantiser.
    folds:
      - Detailed export error
  - message: '''NoneType'' object has no attribute ''fake_tensor_quant'
    runtime: tensorrt-llm
    title: The quantiser's CUDA extension did not compile
    explanation: >-
      The extension is built on first use, and the quantiser goes on without it until it needs a kernel from it.
    fix: >-
      Quantise in an image with nvcc and a compiler that match its PyTorch, such as the TensorRT-LLM release image. The
      compiler's error is earlier in the log.
  - message:
      text: '''PretrainedConfig'' object has no attribute ''{field:word}'''
      generic: true
    runtime: tensorrt-llm
    certainty: likely
    title: The converter did not write {field} into the checkpoint's config.json, and the builder needs it
    explanation: The converter is from another release than the installed package, or is another model's.
    fix: Convert again with this model's own script from the examples of the installed version, and rebuild.
  - message:
      text: '''NoneType'' object has no attribute ''from_pretrained'''
      generic: true
    runtime: tensorrt-llm
    certainty: likely
    title: The script has no class to load the model with, because the installed transformers lacks it
    explanation: The script imports the classes of newer models only if they exist, and goes on without them.
    fix: 'Upgrade transformers to a release that has the model: 4.36 for Mixtral and LLaVA.'
examples:
  - input: |-
      [TensorRT-LLM] TensorRT-LLM version: 0.12.0
      ValueError: You are trying to save a non contiguous tensor: `mlp.fc.weight` which is not allowed.
    expect: cannot save mlp.fc.weight
  - input: 'UserWarning: Cannot export model to the model_config. The modelopt-optimized model state_dict is saved'
    expect: cannot export it as a TensorRT-LLM checkpoint
  - input: 'AttributeError: ''NoneType'' object has no attribute ''fake_tensor_quant_with_axis'''
    expect: CUDA extension did not compile
  - input: |-
      [TensorRT-LLM] TensorRT-LLM version: 0.12.0
      AttributeError: 'PretrainedConfig' object has no attribute 'num_mel_bins'
    expect: did not write num_mel_bins
  - input: |-
      [TensorRT-LLM] TensorRT-LLM version: 0.12.0
      AttributeError: 'NoneType' object has no attribute 'from_pretrained'
    expect: no class to load the model with
  - input: |-
      python quantize.py --model_dir m --qformat fp8
      Quantized model exported to /checkpoint
    expect: null
