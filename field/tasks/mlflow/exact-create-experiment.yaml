url: /#/experiments
timeout: 30s
steps:
  - click: Create
  - fill: {target: Experiment Name, value: Mooring times}
  - click: Create
  - assert: {url: /experiments/4}
  - goto: /#/experiments
  - assert: {text: Mooring times}
