# yaml-language-server: $schema=.jevhost/config.schema.json

# Jev if TYPESAFE_API_KEY is set, and else the embedded judge, which fetches its models when first asked.
judge: auto

policies:
  # No flow may press a control whose name starts with "Delete".
  - use: rules
    settings:
      deny: ["Delete*"]
