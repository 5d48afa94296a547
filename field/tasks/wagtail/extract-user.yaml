url: /admin/users/edit/4/
steps:
  - extract:
      email: the email address
      surname: the last name
    as: answer
