summary: The attention backend runs with another page size than the one that was set.
description: SGLang changes the page size to one that the backend's kernels support, and says so once in the log.
cases:
  - message:
      - change page_size to {size}
      - changing page_size from {:word} to {size}
    runtime: sglang
    severity: info
    title: The attention backend changed the page size to {size}
    explanation: The backend's kernels support only some page sizes. Prefixes are shared in whole pages.
    fix: Nothing is needed. Set --page-size to {size} to make the launch say what runs.
examples:
  - input: '[2026-01-02 10:00:00] FlashMLA only supports a page_size of 64, change page_size to 64.'
    expect: The attention backend changed the page size to 64
  - input: python -m sglang.launch_server --model-path org/model --attention-backend flashmla --page-size 64
    expect: null
