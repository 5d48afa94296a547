steps: [click: "${city}"]
