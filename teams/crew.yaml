name: crew
description: A chief divides the goal and hands it to builders, who work in parallel. A scout finds things out, and an oracle reviews.
chief: chief
agents:
  chief:
    mode: orchestrator
    delegates: [challenger]
  scout:
    mode: explore
    talks: [chief, "#build"]
  builder:
    mode: implement
    talks: [chief, scout, "#build"]
    delegates: [debugger, test-writer]
  oracle:
    mode: oracle
    talks: [chief]
rooms:
  build: [chief, scout, builder]
