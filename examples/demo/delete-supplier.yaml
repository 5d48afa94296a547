# This flow is meant to be stopped, by the rule in jevhost.yaml.
name: delete a supplier
url: http://127.0.0.1:8600/
secrets:
  password: {env: DEMO_PASSWORD}
steps:
  - include: _sign-in.yaml
  - click: the Delete button for Havbris Seafood
