/** Posts a record to the test's site, and returns the status once the site has it. */
globalThis.save = (record, query = "") => {
  const request = new XMLHttpRequest();
  request.open("POST", `/save${query}`, false);
  request.setRequestHeader("Content-Type", "application/json");
  request.send(JSON.stringify(record));
  return request.status;
};
