page: {url: "https://desk.test/tickets/12", title: "Ticket 12"}
nodes:
- 'n1 status "Ticket #12 was created"'
- n2 alert "Subject is required"
- n3 button "Solve ticket"
- n4 button "Close"
- n5 complementary "Related tickets":
  - n6 button "Solve ticket"
- n7 dialog "What is new":
  - n8 button "Next"
  - n9 button "Skip tour"
