url: /
steps:
  - goal:
      task: Change the value of the variable "vat_percent" to "12"
