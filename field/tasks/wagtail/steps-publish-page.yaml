url: /admin/pages/3/
steps:
  - click: the plus button next to the Home heading
  - fill: {target: the page title, value: Ice report}
  - fill: {target: the summary, value: Where the fjord is frozen}
  - click: the arrow next to Save draft
  - click: Publish
  - expect: the page Ice report is live
