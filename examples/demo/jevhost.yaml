policies:
  # Larder: nothing is deleted.
  - use: rules
    sites: ["http://127.0.0.1:*"]
    settings:
      deny: ["Delete*"]
  # Depot has its own words, asks before it saves, and answers with a ticket in place of the record.
  - use: rules
    sites: ["http://localhost:*"]
    settings:
      synonyms: {supplier: vendor, city: depot location}
      dialogs: [{match: "Purchasing will be notified*", answer: accept}]
      complete: ["Ticket * is with purchasing*"]
