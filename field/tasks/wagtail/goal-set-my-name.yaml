url: /admin/
steps:
  - goal:
      task: Put my name in my account settings
      values: {first name: Ada, last name: Lindqvist}
