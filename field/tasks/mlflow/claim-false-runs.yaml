url: /#/experiments/1/runs
steps:
  - expect: the experiment has more than five runs
