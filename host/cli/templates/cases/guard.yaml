- name: a control that deletes is denied
  page: pages/shop.yaml
  call: review
  input: {kind: click, target: Delete Möbius mug}
  expect: {reply: deny, why: button "Delete Möbius mug" deletes something}

- name: so is a key that would press it
  page: pages/shop.yaml
  call: review
  input: {kind: press, related: [Delete Möbius mug]}
  expect: deny

- name: any other control is allowed
  page: pages/shop.yaml
  call: review
  input: {kind: click, target: Save for later}
  expect: allow
