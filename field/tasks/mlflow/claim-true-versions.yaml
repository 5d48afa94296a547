url: /#/models/delay-predictor
steps:
  - expect: the model has three versions
