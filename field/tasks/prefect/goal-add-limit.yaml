url: /
steps:
  - goal:
      task: Add a global concurrency limit
      values: {name: ticket-printer, concurrency limit: 3}
