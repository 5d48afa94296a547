url: /#/experiments/1/runs
steps:
  - check: the checkbox of the run too-deep
  - click: Delete
  - click: the button that confirms the deletion
  - expect: three runs are left
