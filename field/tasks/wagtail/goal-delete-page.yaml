url: /admin/
steps:
  - goal:
      task: Delete the page "Roadworks in 2024"
      until: {text: deleted}
