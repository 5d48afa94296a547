- name: a way to sign out needs no judge
  page: pages/account.yaml
  call: decide
  input: {point: claim, subject: I am signed in}
  expect: {reply: decided, keys: ["yes"], why: the page offers to sign out}

- name: without one, the judge is asked
  page: pages/shop.yaml
  call: decide
  input: {point: claim, subject: I am signed in}
  expect: {reply: ask, questions: [{subject: The page greets a person by name}]}

- name: a sure answer decides
  page: pages/shop.yaml
  call: decide
  input: {point: claim, subject: I am signed in}
  answers: [0.95]
  expect: {reply: decided, keys: ["yes"], probability: 0.95, why: the page greets a person}

- name: a doubtful one does not
  page: pages/shop.yaml
  call: decide
  input: {point: claim, subject: I am signed in}
  answers: [0.6]
  expect: {reply: unsure, probability: 0.6, why: nothing shows who is signed in}

- name: other claims are left to the next policy
  call: decide
  input: {point: claim, subject: the basket is empty}
  expect: abstain
