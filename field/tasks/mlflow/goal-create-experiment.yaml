url: /
steps:
  - goal:
      task: Create a new experiment
      values: {name: Berth demand}
