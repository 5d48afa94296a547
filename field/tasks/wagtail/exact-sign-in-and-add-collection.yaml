url: /admin/login/
timeout: 30s
steps:
  - form: {Username: ada, Password: "${password}"}
  - click: Sign in
  - assert: {text: Your most recent edits}
  - goto: /admin/collections/add/
  - fill: {target: Name, value: Sea charts}
  - select: {target: Parent, value: Root}
  - click: Create
  - goto: /admin/collections/
  - assert: {text: Sea charts}
