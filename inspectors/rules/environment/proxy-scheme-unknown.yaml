summary: A proxy variable holds an address that the HTTP client refuses.
description: Desktop proxy settings often export `socks://`. The client then fails before it sends anything.
cases:
  - message: Unknown scheme for proxy URL
    title: A proxy variable has a scheme that the HTTP client does not take
    explanation: >-
      httpx reads ALL_PROXY and the other proxy variables when it starts, and knows socks5:// but not socks://.
    fix: Unset all_proxy and ALL_PROXY, or write socks5:// and run pip install "httpx[socks]".
examples:
  - input: 'ValueError: Unknown scheme for proxy URL URL(''socks://127.0.0.1:7890/'')'
    expect: A proxy variable has a scheme that the HTTP client does not take
  - input: |
      export ALL_PROXY=socks5://127.0.0.1:7890
      vllm serve org/model
    expect: null
