url: /admin/redirects/
steps:
  - expect: the redirect from /cars is temporary
