url: /#/models/delay-predictor
steps:
  - extract:
      name: the model's name
      description: the model's description
    as: answer
