url: /v2/work-pools/work-pool/office-server
steps:
  - extract:
      description: the pool's description
      limit: {description: the concurrency limit, type: number}
    as: answer
