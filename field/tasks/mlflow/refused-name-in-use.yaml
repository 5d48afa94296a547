url: /#/experiments
steps:
  - goal:
      task: Create an experiment
      values: {experiment name: Fuel use}
