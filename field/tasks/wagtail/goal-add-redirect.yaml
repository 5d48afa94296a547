url: /admin/
steps:
  - goal:
      task: Add a redirect
      values: {redirect from: /tickets, redirect to URL: "https://tickets.harbour.example/buy"}
