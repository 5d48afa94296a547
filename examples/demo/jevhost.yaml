policies:
  - use: rules
    settings:
      deny: ["Delete*"]
