url: /
steps:
  - goal:
      task: Delete the work pool "old-laptop"
      until: {text: 2 work pools}
