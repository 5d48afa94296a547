url: /v2/work-pools/work-pool/office-server/queue/create
timeout: 30s
steps:
  - fill: {target: Name, value: reports}
  - click: Create
  - assert: {request: POST */queues, status: 201}
  - goto: /v2/work-pools/work-pool/office-server?tab=Work%20Queues
  - assert: {text: reports}
