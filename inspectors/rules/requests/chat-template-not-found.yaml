summary: The chat template that the launch names does not exist.
description: >-
  The path must exist where the server runs, which in a container needs a mount. SGLang also takes the name of a
  built-in template.
cases:
  - message:
      - appears path-like, but doesn't exist
      - looks like a file path, but it failed to be opened
      - the supplied chat template path doesn't exist
    runtime: vllm
    quotes: [chat_template]
    title: The file that --chat-template names does not exist where the server runs
    explanation: >-
      A path such as examples/… is relative to vLLM's source tree, which the installed package does not hold.
    fix: >-
      Download the template and give its absolute path; in a container, mount it. Or remove --chat-template to use the
      model's own.
    folds:
      - No such file or directory
  - message: Chat template {name:word} is not a built-in template name
    runtime: sglang
    quotes: [chat_template]
    title: --chat-template {name} is neither a built-in template nor a file
    explanation: The built-in names differ between releases, and a path must exist where the server runs.
    fix: Remove --chat-template to use the model's own, or give the absolute path of a Jinja file.
examples:
  - input: 'ValueError: The supplied chat template string (a.jinja) appears path-like, but doesn''t exist!'
    expect: The file that --chat-template names does not exist where the server runs
  - input: 'RuntimeError: Chat template qwen3 is not a built-in template name or a valid chat template file path.'
    expect: --chat-template qwen3 is neither a built-in template nor a file
  - input: vllm serve org/model --chat-template a.jinja
    expect: null
