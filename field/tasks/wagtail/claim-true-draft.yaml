url: /admin/pages/3/
steps:
  - expect: the Harbour festival page is still a draft
