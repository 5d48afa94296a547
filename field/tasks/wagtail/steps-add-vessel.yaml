url: /admin/
steps:
  - click: Snippets
  - click: Vessels
  - click: the link for adding a vessel
  - fill: {target: the vessel's name, value: Lunde}
  - select: {target: the kind, value: Pilot boat}
  - fill: {target: the number of seats, value: 12}
  - click: Save
  - expect: Lunde is listed as a pilot boat with 12 seats
