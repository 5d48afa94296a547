url: /
steps:
  - click: Work Pools in the sidebar
  - click: the three-dot menu of night-shift
  - click: Edit
  - fill: {target: the description, value: Backups and reports}
  - fill: {target: the flow run concurrency, value: 6}
  - click: Save
  - expect: the concurrency limit is 6
