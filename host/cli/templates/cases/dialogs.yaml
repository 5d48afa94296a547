- name: changes are never thrown away
  call: respond
  input: {kind: confirm, message: "Leave without saving?"}
  expect: {reply: dismiss, why: it would lose changes}

- name: an overlay is put off
  page: pages/shop.yaml
  call: respond
  input: {kind: overlay, message: Newsletter, controls: [Subscribe, Not now]}
  expect: {reply: click, control: Not now, why: it can wait}

- name: other dialogs are left to the next policy
  call: respond
  input: {kind: confirm, message: "Place the order?"}
  expect: abstain
