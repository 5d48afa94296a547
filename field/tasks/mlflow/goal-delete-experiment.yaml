url: /
steps:
  - goal:
      task: Delete the experiment "Old trials"
