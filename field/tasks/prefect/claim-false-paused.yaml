url: /v2/work-pools
steps:
  - expect: the old-laptop pool is switched off
