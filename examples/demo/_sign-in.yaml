steps:
  - form: {Username: ada, Password: "${password}"}
  - click: Sign in
