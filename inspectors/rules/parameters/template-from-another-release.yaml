summary: The repository's templates come from another release than the backend in the image.
description: The usual way there is to clone the main branch and run a released image.
sources:
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/508
cases:
  - message: 'Assertion failed: Invalid tensor name: {name:word}'
    runtime: tensorrt-llm
    fails_at: request
    title: The repository sends the tensor {name}, which this backend does not know
    explanation: >-
      The templates under all_models come from a later release than the image. The models load, and requests fail.
    fix: Copy all_models again from the tag of the backend that matches the image, and fill it in.
  - message: worker_path parameter is specified, but this is no longer supported
    runtime: tensorrt-llm
    title: The LLM's config.pbtxt sets worker_path, which this backend refuses
    explanation: The parameter has been executor_worker_path since 0.10.
    fix: >-
      Rename worker_path to executor_worker_path, and set it to
      /opt/tritonserver/backends/tensorrtllm/trtllmExecutorWorker.
  - message: '{name:word} tensor must be present in list of output tensors'
    runtime: tensorrt-llm
    title: The LLM's config.pbtxt lacks the output {name}, which this backend writes
    explanation: The file is from an earlier release, or the output was deleted from it.
    fix: Start from the template of the backend's own release.
  - message: 'Model {model:word}processing - Error when running inference: {:text}expected {wanted} inputs but got {given} '
    runtime: tensorrt-llm
    fails_at: request
    title: The BLS model sends {model}processing {given} of the {wanted} inputs that its config requires
    explanation: 'The client''s request is not at fault: the BLS model''s own code makes this call.'
    fix: >-
      Copy the BLS and {model}processing folders again from one release of the backend. Or mark the inputs that are not
      sent as optional: true.
  - message:
      - 'Internal: KeyError: ''tokenizer_dir'''
      - 'Internal: KeyError: ''tokenizer_type'''
      - 'Internal: KeyError: ''visual_model_path'''
      - 'Internal: KeyError: ''multimodal_model_path'''
      - 'Internal: KeyError: ''max_num_images'''
    runtime: tensorrt-llm
    title: The config of preprocessing or postprocessing lacks a parameter that its model.py reads
    explanation: The config and model.py come from different releases of the backend, or the entry was deleted.
    fix: Add the key that the error names under parameters, or copy both files again from one release.
    folds:
      - 'KeyError: ''tokenizer_dir'''
      - 'KeyError: ''tokenizer_type'''
      - 'KeyError: ''visual_model_path'''
      - 'KeyError: ''multimodal_model_path'''
      - 'KeyError: ''max_num_images'''
examples:
  - input: '[TensorRT-LLM][ERROR] Assertion failed: Invalid tensor name: decoder_input_lengths'
    expect: sends the tensor decoder_input_lengths
  - input: >-
      [TensorRT-LLM][ERROR] Assertion failed: worker_path parameter is specified, but this is no longer supported.
    expect: sets worker_path
  - input: '[TensorRT-LLM][ERROR] cum_log_probs tensor must be present in list of output tensors'
    expect: lacks the output cum_log_probs
  - input: >-
      tritonclient.utils.InferenceServerException: Model preprocessing - Error when running inference: [request id: 1]
      expected 4 inputs but got 2 inputs for model 'preprocessing'
    expect: sends preprocessing 2 of the 4 inputs
  - input: 'E0102 10:00:00.000001 7 server.cc:100] failed to load ''preprocessing'' version 1: Internal: KeyError: ''tokenizer_type''\n\nAt:\n  /repo/preprocessing/1/model.py(58): initialize'
    expect: lacks a parameter that its model.py reads
  - input: '[TensorRT-LLM][ERROR] Assertion failed: Invalid gpt_model_type'
    expect: null
