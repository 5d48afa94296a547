url: /
steps:
  - click: Variables
  - click: the plus button next to the heading
  - fill: {target: the variable's name, value: berth_count}
  - fill: {target: the value, value: 64}
  - click: Create
  - expect: the variable berth_count has the value 64
