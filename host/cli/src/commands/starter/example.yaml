# yaml-language-server: $schema=../.jevhost/flow.schema.json
name: book a table
url: example.html # a page beside this file; put your site's URL here
values:
  guest: Ada Lovelace
steps:
  - form:
      Name: ${guest}
      Guests: 4
      Window seat: yes
  - click: Book
  - assert: {text: "Booked for ${guest}: 4 guests, by the window"}

  # The steps above name their controls exactly, and need no model. One in your own words asks the judge:
  # - expect: the table is booked
