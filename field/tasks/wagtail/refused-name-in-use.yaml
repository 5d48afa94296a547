url: /admin/snippets/home/vessel/add/
steps:
  - goal:
      task: Add a vessel
      values: {name: Samson, kind: Tug, seats: 4}
