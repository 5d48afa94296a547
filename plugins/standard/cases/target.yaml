- name: a name needs no judge
  page: pages/crew.yaml
  call: decide
  input: {subject: the Print button}
  expect: {reply: decided, keys: [Print]}

- name: equal names are ambiguous
  page: pages/crew.yaml
  call: decide
  input: {subject: Remove}
  expect: ambiguous

- name: an exact name beats a longer one
  page: pages/crew.yaml
  call: decide
  input: {subject: Remove for William}
  expect: {reply: decided, keys: [n23]}

- name: the longer name has its own row
  page: pages/crew.yaml
  call: decide
  input: {subject: Remove for Williams}
  expect: {reply: decided, keys: [n18]}

- name: a row is named by what it holds
  page: pages/crew.yaml
  call: decide
  input: {subject: the row of William, operation: inspect, candidates: [n9, n14, n19, n20]}
  expect: {reply: decided, keys: [n19]}

- name: an exact word beats a plural, in any letter case
  page: pages/crew.yaml
  call: decide
  input: {subject: remove for william}
  expect: {reply: decided, keys: [n23]}

- name: the start of a name settles nothing
  page: pages/crew.yaml
  call: decide
  input: {subject: Remove for Dan}
  expect: ask

- name: the judge may not pick a similar name either
  page: pages/crew.yaml
  call: decide
  input: {subject: Remove for Dan}
  answers: [n13]
  expect: unsure

- name: an ordinal counts rows
  page: pages/crew.yaml
  call: decide
  input: {subject: Remove in the second row}
  expect: {reply: decided, keys: [n18]}

- name: a position is read from the layout
  page: pages/crew.yaml
  call: decide
  input: {subject: the button left of Share}
  expect: {reply: decided, keys: [Print]}

- name: a sure pick of the judge decides
  page: pages/crew.yaml
  call: decide
  input: {subject: whatever puts it on paper}
  answers: [Print]
  expect: {reply: decided, keys: [Print]}

- name: a doubtful pick does not
  page: pages/crew.yaml
  call: decide
  input: {subject: whatever puts it on paper}
  answers: [{Print: 0.6, Share: 0.4}]
  expect: unsure

- name: always_ask sends a name to the judge
  page: pages/crew.yaml
  call: decide
  input: {subject: Print}
  settings: {always_ask: true}
  expect: ask

- name: a region is picked by the judge
  page: pages/crew.yaml
  call: decide
  input: {point: region, subject: the night watch, candidates: [1, 4]}
  answers: [Sailors]
  expect: {reply: decided, keys: [Sailors]}
