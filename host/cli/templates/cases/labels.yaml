- name: an icon goes by its class
  call: label
  input: {element: {class: icon ic-7}}
  expect: {reply: label, names: [Archive]}

- name: a plain element becomes a button
  call: label
  input: {element: {data-act: purge}}
  expect: {reply: label, names: [Delete all], role: button}

- name: other elements get no name
  call: label
  input: {element: {class: ic-70, data-act: pin}}
  expect: abstain
