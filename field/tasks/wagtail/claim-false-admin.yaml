url: /admin/users/
steps:
  - expect: Bruno Costa is an admin
