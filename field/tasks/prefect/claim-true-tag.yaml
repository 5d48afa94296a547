url: /v2/deployments
steps:
  - expect: monthly-invoices is tagged finance
