url: /#/models/ticket-pricer
steps:
  - expect: one of the versions has the alias champion
