page: {url: "https://desk.test/tickets/13", title: "Ticket 13"}
nodes:
- n1 heading "Ticket 13"
- n2 text "We suspect a breach of the payroll server."
