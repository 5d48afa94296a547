url: /admin/snippets/home/vessel/
steps:
  - expect: Havbris has the most seats
