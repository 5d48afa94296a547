url: /
steps:
  - goal:
      task: Create a work queue in the work pool "night-shift"
      values: {name: urgent, description: Jobs that cannot wait}
