url: /#/experiments
steps:
  - click: Create
  - form:
      Experiment Name: ${Name}
  - click: Create in the dialog
  - assert: {text: "${Name}"}
