- name: the caller's words become the desk's, and related tickets stay out
  page: pages/ticket.yaml
  call: revise
  input: {subject: Close issue}
  expect: {reply: edit, subject: solve ticket, without: [n6]}

- name: an exact name is left alone
  page: pages/ticket.yaml
  call: revise
  input: {subject: Close}
  expect: abstain

- name: the operator adds words
  call: revise
  settings: {glossary: {Queue: group}}
  input: {subject: the queue of the customer}
  expect: {subject: the group of the requester}

- name: it supplies the priorities
  call: revise
  input: {point: rate, subject: "How soon?", vocabulary: priority}
  expect: {options: {low: low, urgent: urgent}}

- name: a colleague's change is never overwritten
  call: respond
  input: {message: "This ticket has been changed by another agent. Save anyway?"}
  expect: stop

- name: the tour is skipped
  page: pages/ticket.yaml
  call: respond
  input: {controls: [Next, Skip tour]}
  expect: {reply: click, control: Skip tour}

- name: a receipt and a 201 complete the goal
  page: pages/ticket.yaml
  call: assess
  input: {appeared: [1], requests: [{url: "https://desk.test/tickets", status: 201}]}
  expect: {reply: complete, why: "Ticket #12 was created"}

- name: not if a saved value differs
  page: pages/ticket.yaml
  call: assess
  task: {inputs: [{name: subject, applied: true, readback: different}]}
  input: {appeared: [1], requests: [{url: "https://desk.test/tickets", status: 201}]}
  expect: abstain

- name: a complaint rejects it
  page: pages/ticket.yaml
  call: assess
  input: {appeared: [Subject is required]}
  expect: rejected
