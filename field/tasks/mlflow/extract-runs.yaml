url: /#/experiments/1/runs
steps:
  - extract:
      name: the run's name
    each: a run in the table
    as: answer
