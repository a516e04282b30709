name: planned
description: For a large or vague goal. An interview, a challenged plan that you approve, parallel tasks, and a final acceptance.
planning:
  planner: planner
  challenger: challenger
agents:
  planner:
    mode: plan
    delegates: [explorer]
  challenger:
    mode: plan
    talks: [planner]
  builder:
    mode: implement
    talks: [planner, "#build"]
    delegates: [explorer, debugger, test-writer]
  oracle:
    mode: oracle
    talks: [planner]
rooms:
  build: [builder]
