url: /admin/snippets/home/vessel/
steps:
  - click: Add vessel
  - form:
      Name: ${Name}
      Kind: ${Kind}
      Seats: ${Seats}
      Home port: ${Port}
  - click: Save
  - assert: {text: "${Port}"}
