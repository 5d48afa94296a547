url: /v2/work-pools/work-pool/night-shift/queue/create
steps:
  - goal:
      task: Create a work queue
      values: {name: default}
