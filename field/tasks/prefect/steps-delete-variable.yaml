url: /v2/variables
steps:
  - click: the menu button in the old_fax_number row
  - click: Delete
  - click: the Delete button in the dialog
  - expect: old_fax_number is no longer in the list
