summary: The model's chat template refuses a conversation that lacks a turn, or has a role that it does not know.
description: Templates raise their own errors, so no server flag relaxes them.
cases:
  - message:
      text: No user query found in messages
      unless: [raise_exception(]
    fails_at: request
    title: The model's chat template needs a user message
    explanation: The template raises the error itself while it formats the messages.
    fix: >-
      Keep at least one user message when the history is trimmed. Or give --chat-template a copy of the template that
      allows it, though the model was not trained on such turns.
  - message:
      text: Unexpected message role
      unless: [raise_exception(]
    fails_at: request
    title: The model's chat template does not know one of the roles
    explanation: The template raises the error itself while it formats the messages.
    fix: >-
      Send system in place of developer, and only the usual roles. Or give --chat-template a copy of the template that
      allows it, though the model was not trained on such turns.
  - message: Expected last role User or Tool
    fails_at: request
    title: The model's chat template needs the last message to be the user's or a tool's
    explanation: The template raises the error itself while it formats the messages.
    fix: >-
      Remove the assistant's message at the end. Or give --chat-template a copy of the template that allows it, though
      the model was not trained on such turns.
  - message:
      text: Unexpected role '
      then: \w+' after role '\w+'
    fails_at: request
    title: The model's chat template does not take these roles in this order
    explanation: The template raises the error itself while it formats the messages.
    fix: >-
      Have the assistant answer each tool result before going on. Or give --chat-template a copy of the template that
      allows it, though the model was not trained on such turns.
examples:
  - input: 'jinja2.exceptions.TemplateError: No user query found in messages.'
    expect: needs a user message
  - input: 'jinja2.exceptions.TemplateError: Unexpected message role.'
    expect: does not know one of the roles
  - input: 'ValueError: Expected last role User or Tool (or Assistant with prefix True) for serving but got assistant'
    expect: needs the last message to be the user's
  - input: 'ValueError: Unexpected role ''user'' after role ''tool'''
    expect: does not take these roles in this order
  - input: |
      vllm serve org/model
      {{- raise_exception('No user query found in messages.') }}
    expect: null
