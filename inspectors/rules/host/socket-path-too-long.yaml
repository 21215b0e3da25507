summary: The temporary folder's path is too long for the sockets that the server's processes talk through.
description: A Unix socket's whole path has to fit in 107 characters.
sources:
  - https://github.com/LMCache/LMCache/issues/3529
cases:
  - message:
      - (sizeof(sockaddr_un.sun_path))
      - 'Error: AF_UNIX path too long'
      - AF_UNIX path length cannot exceed
    quotes: [TMPDIR]
    title: A socket's path is longer than the 107 characters that Linux allows
    explanation: Sockets are made in the temporary folder, which a cluster's scheduler may set to a long path.
    fix: Set TMPDIR=/tmp, or another short local path, before the server starts.
examples:
  - input: 'zmq.error.ZMQError: ipc path "/scratch/a" is longer than 107 characters (sizeof(sockaddr_un.sun_path)).'
    expect: A socket's path is longer than the 107 characters that Linux allows
  - input: 'OSError: AF_UNIX path too long'
    expect: A socket's path is longer than the 107 characters that Linux allows
  - input: 'OSError: [Errno 36] File name too long: ''a'''
    expect: null
