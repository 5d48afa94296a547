url: /#/models/ticket-pricer
steps:
  - click: Edit next to Description
  - fill: {target: the description box, value: Sets summer fares}
  - click: Save
  - expect: the description says "Sets summer fares"
