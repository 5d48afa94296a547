url: /v2/work-pools
steps:
  - expect: there are three work pools
