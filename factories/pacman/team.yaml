name: pacman
description: A chief, a designer, an architect, two builders and an oracle make a browser game.
chief: chief
agents:
  chief:
    mode: orchestrator
  designer:
    mode: implement
    talks: [chief, "#design"]
  architect:
    mode: implement
    talks: [chief, "#design", "#build"]
  engine:
    mode: implement
    talks: [chief, designer, architect, frontend, "#build"]
    delegates: [debugger, test-writer]
  frontend:
    mode: implement
    talks: [chief, designer, architect, engine, "#design", "#build"]
    delegates: [debugger]
  oracle:
    mode: oracle
    talks: [chief]
rooms:
  design: [chief, designer, architect, frontend]
  build: [chief, architect, engine, frontend]
limits: { rounds: 4, parallel: 3 }
