summary: A request to TensorRT-LLM lacks an input, or has it in the wrong form.
description: >-
  This mostly happens to clients that call the LLM directly, without the ensemble or the BLS model that prepares its
  tensors.
sources:
  - https://github.com/triton-inference-server/tensorrtllm_backend/issues/45
  - https://github.com/NVIDIA/TensorRT-LLM/issues/1137
cases:
  - message:
      - request_output_len is not present in the request
      - A value is required for request_output_len
      - 'Failed to get value from tensor: request_output_len'
      - Could not determine request_output_len
    runtime: tensorrt-llm
    fails_at: request
    title: The request does not say how many tokens to generate
    explanation: The backend has no default for the output length.
    fix: Send max_tokens to the ensemble or the BLS model, or request_output_len to the LLM itself.
  - message:
      - input tokens tensor not provided
      - inputTokens or encoderInputFeatures tensor not provided
      - input lengths tensor not provided
      - A value is required for input_ids
      - Expected inputTokens tensors to have 2 dimensions
      - Invalid format for input_ids
    runtime: tensorrt-llm
    fails_at: request
    title: The request reaches the LLM without input_ids of the right shape
    explanation: >-
      The LLM takes input_ids of shape [1, length] and input_lengths. Text has to pass through preprocessing.
    fix: Send text_input to the ensemble or the BLS model, or tokenise it and send both tensors.
  - message: Expected batch dimension to be 1 for each request
    runtime: tensorrt-llm
    fails_at: request
    title: The request holds several prompts, and this release takes one in each
    explanation: In-flight batching forms its batches from separate requests.
    fix: Send each prompt as a request of its own, concurrently. From 0.12, a decoupled model takes several.
  - message:
      - 'Sparse list must not have '
      - Invalid format for word list
    runtime: tensorrt-llm
    fails_at: request
    title: stop_words_list or bad_words_list is not in the backend's format
    explanation: >-
      A word list has the shape [1, 2, n]: a row of token ids, and a row of the offsets where each word ends, padded
      with -1.
    fix: Send stop_words and bad_words as text to the ensemble, whose preprocessing builds the tensors.
  - message:
      - Cannot send stop request without specifying a request_id
      - Trying to stop a request but request ID is not
    runtime: tensorrt-llm
    fails_at: request
    title: A request to stop generation has no request id
    explanation: The id tells the backend which request to stop.
    fix: Give the original request a numeric request_id, and the stop request the same one.
  - message: Encoder tokens are not given
    runtime: tensorrt-llm
    fails_at: request
    title: An encoder-decoder model gets a request with no input for its encoder
    explanation: >-
      Either the request lacks the encoder's input, or this release knows only token ids there and the script sends
      audio features.
    fix: Send encoder_input_token_ids or encoder_input_features, with a script from the installed release.
examples:
  - input: '[TensorRT-LLM][ERROR] Assertion failed: request_output_len is not present in the request'
    expect: how many tokens to generate
  - input: '[TensorRT-LLM][ERROR] Assertion failed: input tokens tensor not provided'
    expect: without input_ids
  - input: >-
      tritonclient.utils.InferenceServerException: Expected batch dimension to be 1 for each request for input_ids
    expect: holds several prompts
  - input: 'tritonclient.utils.InferenceServerException: Invalid format for word list'
    expect: is not in the backend's format
  - input: 'tritonclient.utils.InferenceServerException: Cannot send stop request without specifying a request_id'
    expect: has no request id
  - input: '[TensorRT-LLM][ERROR] Assertion failed: Encoder tokens are not given'
    expect: no input for its encoder
  - input: '[TensorRT-LLM][ERROR] Assertion failed: Invalid gpt_model_type'
    expect: null
