summary: Triton cannot open a model repository in cloud storage.
description: It says the same for wrong credentials, a wrong region and a host that it cannot reach.
sources:
  - https://github.com/triton-inference-server/server/issues/6851
  - https://github.com/triton-inference-server/server/issues/2493
cases:
  - message:
      text: Unable to create S3 filesystem client
      then: '.{0,120}(?P<problem>curlCode: [^''"]{1,80})'
    runtime: triton
    title: 'Triton cannot reach the host of the repository''s bucket: {problem}'
    explanation: It first asks for the bucket's metadata, and reports every failure of that as one of credentials.
    fix: >-
      Correct the endpoint, proxy or CA certificate that gives {problem}. For a private S3, write
      s3://https://HOST:PORT/BUCKET/PATH.
  - message:
      - Unable to create S3 filesystem client
      - Unable to create GCS client
      - Could not get MetaData for bucket with name
    runtime: triton
    title: Triton cannot open the bucket that holds the model repository
    explanation: It first asks for the bucket's metadata, and reports every failure of that as one of credentials.
    fix: >-
      Pass AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_DEFAULT_REGION into the container, with the right to list
      the bucket; Google's needs GOOGLE_APPLICATION_CREDENTIALS. For a private S3, write
      s3://https://HOST:PORT/BUCKET/PATH, with the port.
examples:
  - input: 'error: creating server: Internal - Unable to create S3 filesystem client. Check account credentials.'
    expect: Triton cannot open the bucket that holds the model repository
  - input: >-
      Unable to create S3 filesystem client. Check account credentials. Message: 'curlCode: 28, Timeout was reached'
    expect: 'Triton cannot reach the host of the repository''s bucket: curlCode: 28'
  - input: tritonserver --model-repository=s3://models/production
    expect: null
