- name: letter case does not count
  call: grade
  input: {proposed: billing, actual: Billing}
  expect: {reply: agree, why: only the letter case may differ}

- name: another word does
  call: grade
  input: {proposed: billing, actual: shipping}
  expect: {reply: disagree, why: billing is not shipping}
