url: /
steps:
  - goal:
      task: Edit the experiment "Passenger forecast" and give it a description
      values: {description: How many will travel next week}
