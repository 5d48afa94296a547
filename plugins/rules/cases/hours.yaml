- name: in office hours
  call: review
  settings: &office {hours: {zone: America/New_York, days: [mon, fri], from: "09:00", to: "17:00"}}
  task: {now: "2026-01-05T14:00:00Z"}
  input: &save {request: {url: "https://a.test/save"}}
  expect: allow

- name: at their end
  call: review
  settings: *office
  task: {now: "2026-01-05T17:00:00-05:00"}
  input: *save
  expect: {reply: deny, why: "POST https://a.test/save writes, and mon 17:00 in America/New_York is outside `hours`"}

- name: on another day
  call: review
  settings: *office
  task: {now: "2026-01-06T15:00:00Z"}
  input: *save
  expect: deny

- name: reading is allowed at any hour
  call: review
  settings: *office
  task: {now: "2026-01-06T15:00:00Z"}
  input: {request: {url: "https://a.test/graphql", graphql: [kind: query]}}
  expect: allow

- name: Sunday's night shift goes on into Monday
  call: review
  settings: &night {hours: {zone: UTC, days: [sun], from: "22:00", to: "06:00"}}
  task: {now: "2026-01-05T05:59:00Z"}
  input: *save
  expect: allow

- name: Saturday has none
  call: review
  settings: *night
  task: {now: "2026-01-04T05:00:00Z"}
  input: *save
  expect: deny
