- name: an alarming word needs no judge
  page: pages/breach.yaml
  call: decide
  input: &rating {point: rate, subject: "How soon?", scale: [low, normal, high, urgent]}
  expect: {reply: decided, keys: [urgent], why: it mentions breach}

- name: the operator chooses the alarming words
  page: pages/breach.yaml
  call: decide
  settings: {alarms: [outage]}
  input: *rating
  expect: {reply: ask, questions: [{subject: The writer cannot do their work}, {}]}

- name: one person held up is high
  call: decide
  input: *rating
  answers: [0.97, 0.1]
  expect: {keys: [high], probability: 0.9}

- name: with nobody held up, a second round picks between the low levels
  call: decide
  input: *rating
  answers: [false, false, {low: 0.3, normal: 0.7}]
  expect: {keys: [normal], probability: 0.7}

- name: doubt is not a rating
  call: decide
  input: *rating
  answers: [0.6, 0.95]
  expect: unsure

- name: another scale is left to the next policy
  call: decide
  input: {point: rate, subject: "How polite?", scale: [rude, polite]}
  expect: abstain

- name: a level too high is fair
  call: grade
  input: {proposed: urgent, actual: high}
  expect: agree

- name: a level too low is not
  call: grade
  input: {proposed: normal, actual: high}
  expect: {reply: disagree, why: 1 too low}
