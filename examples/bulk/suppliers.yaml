name: enter suppliers
url: http://127.0.0.1:8600/new
secrets:
  password: {env: DEMO_PASSWORD}
login:
  steps:
    - form: {Username: ada, Password: "${password}"}
    - click: Sign in
  check: {text: Signed in as Ada}
steps:
  - form:
      Name: ${Company}
      Email: ${E-mail}
      City: ${Town}
      Country: ${Country}
      Preferred: ${Preferred}
  - click: Save
  - assert: {text: The supplier was saved}
