policies:
  - use: rules
    sites: ["http://127.0.0.1:*"]
    settings:
      deny: ["Delete*"]
