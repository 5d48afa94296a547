name: add a supplier
url: http://127.0.0.1:8600/
secrets:
  password: {env: DEMO_PASSWORD}
steps:
  - form: {Username: ada, Password: "${password}"}
  - click: the button that logs me in
  - click: the link to add a supplier
  - form:
      Name: Nordlys Bakery
      Email: post@nordlys.example
      City: Tromsø
      Country: Norway
      Preferred: true
  - click: Save
  - expect: the supplier was saved
  - assert: {text: Nordlys Bakery}
