url: /
steps:
  - goal:
      task: Rename the experiment "Fuel use" to "Diesel use"
