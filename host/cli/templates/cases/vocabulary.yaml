- name: a cart is a basket here
  call: revise
  input: {point: target, subject: move it from my cart to the shared cart}
  expect: {reply: edit, subject: move it from my basket to the shared basket, why: this site says basket}

- name: other words stay
  call: revise
  input: {point: target, subject: Save for later}
  expect: abstain
