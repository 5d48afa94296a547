url: /admin/snippets/home/vessel/
steps:
  - extract:
      name: the vessel's name
      seats: {description: the number of seats, type: number}
      port: the home port
    each: a vessel in the table
    as: answer
