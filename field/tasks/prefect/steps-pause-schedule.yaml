url: /
steps:
  - click: Deployments
  - click: the morning-tides deployment
  - uncheck: the switch of the schedule
  - expect: the schedule has been paused
