url: /admin/pages/3/
steps:
  - click: the three dots in the Parking row
  - click: Unpublish
  - click: the button that confirms it
  - expect: Parking is now a draft
