url: /
steps:
  - click: Model training
  - click: the model registry
  - click: the X that closes the popup
  - click: the button for creating a model
  - fill: {target: the model's name, value: wave-height}
  - click: Create
  - expect: the model wave-height has no versions yet
