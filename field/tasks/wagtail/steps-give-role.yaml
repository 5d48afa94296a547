url: /admin/
steps:
  - click: Settings in the sidebar
  - click: Users
  - click: Carla Nyberg
  - click: the Roles tab
  - check: Moderators
  - click: Save
  - expect: the user was updated
