url: /
steps:
  - expect: Fuel use is among the recent experiments
