# Depot has its own words, asks before it saves, and answers with a ticket in place of the record.
policies:
  - use: rules
    sites: ["http://localhost:*"]
    settings:
      synonyms: {supplier: vendor, city: depot location}
      dialogs: [{match: "Purchasing will be notified*", answer: accept}]
      complete: ["Ticket * is with purchasing*"]
