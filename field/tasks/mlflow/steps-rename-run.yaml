url: /#/experiments/1/runs
steps:
  - click: the baseline run
  - click: the three dots to the right of the run's name
  - click: Rename
  - fill: {target: the new name, value: simple-average}
  - click: Save
  - expect: the run is called simple-average
