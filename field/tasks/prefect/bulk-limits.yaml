url: /v2/concurrency-limits
steps:
  - click: the plus button
  - form:
      Name: ${Name}
      Concurrency Limit: ${Limit}
  - click: Save
  - assert: {text: "${Name}"}
