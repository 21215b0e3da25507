summary: The server cannot register a client's shared-memory region.
description: The two have to share one /dev/shm, and a region's name stays taken until it is unregistered.
cases:
  - message:
      text: ''' already in manager'
      pattern: region '(?P<region>[^']{1,200})' already in
    runtime: triton
    fails_at: request
    title: The shared memory region {region} is already registered
    explanation: An earlier run left it behind, or another client uses the same name.
    fix: >-
      Call unregister_system_shared_memory or unregister_cuda_shared_memory first, and give each client its own names.
  - message: Unable to open shared memory region
    runtime: triton
    fails_at: request
    title: The server cannot open the client's shared memory region
    explanation: Each container has its own /dev/shm, and another machine's cannot be reached.
    fix: Run the client and the server on one host, both with --ipc=host, and create the region before registering it.
examples:
  - input: 'tritonclient.utils.InferenceServerException: shared memory region ''frames'' already in manager'
    expect: The shared memory region frames is already registered
  - input: 'tritonclient.utils.InferenceServerException: Unable to open shared memory region: ''/frames'''
    expect: The server cannot open the client's shared memory region
  - input: >-
      E0102 10:00:00.000001 7 server.cc:100] Unable to initialize shared memory key 'triton_python_backend_shm_region_1'
    expect: null
