name: add a supplier, as a goal
url: http://127.0.0.1:8600/
secrets:
  password: {env: DEMO_PASSWORD}
login:
  steps: [include: _sign-in.yaml]
  check: {text: Signed in as Ada}
steps:
  - goal:
      task: Add a new supplier and save it
      values: {name: Kvitfjell Coffee, email: hei@kvitfjell.example, city: Alta}
