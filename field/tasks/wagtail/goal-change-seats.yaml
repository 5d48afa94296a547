url: /admin/
steps:
  - goal:
      task: Change the number of seats of the vessel snippet "Nordlys"
      values: {seats: 200}
