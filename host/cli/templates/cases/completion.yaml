- name: a new notice of the order completes the goal
  page: pages/shop.yaml
  call: assess
  input: {appeared: [Order 1042 placed], requests: [{url: "https://shop.test/orders", status: 201}]}
  expect: {reply: complete, why: status "Order 1042 placed" appeared}

- name: not if the server refused
  page: pages/shop.yaml
  call: assess
  input: {appeared: [Order 1042 placed], requests: [{url: "https://shop.test/orders", status: 422}]}
  expect: abstain

- name: nor if the notice was there before
  page: pages/shop.yaml
  call: assess
  input: {appeared: [Your basket]}
  expect: abstain
