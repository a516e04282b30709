name: examined
description: An examiner writes acceptance tests that the builder never sees. The work must pass them, and then an oracle judges it.
examiner: examiner
agents:
  builder:
    mode: implement
  examiner:
    mode: implement
  oracle:
    mode: oracle
