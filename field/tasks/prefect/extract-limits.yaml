url: /v2/concurrency-limits
steps:
  - extract:
      name: the name
      limit: {description: the limit, type: number}
    each: a concurrency limit in the table
    as: answer
