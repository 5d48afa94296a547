url: /v2/concurrency-limits
steps:
  - expect: the limit for mail-server is 5
