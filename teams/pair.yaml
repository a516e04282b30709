name: pair
description: A builder does the work, and an oracle judges it once the checks pass.
agents:
  builder:
    mode: implement
  oracle:
    mode: oracle
