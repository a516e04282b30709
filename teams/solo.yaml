name: solo
description: One agent explores, plans and implements. Each claim goes to an oracle that has seen nothing before.
agents:
  builder:
    mode: implement
    prompt: |
      You do all of the work yourself, in three steps, and you finish each before the next.
      1. Explore. Change nothing yet. Find the code concerned, its callers and its tests, and record what would
         surprise a reviewer with `discover`.
      2. Plan. Write down the steps, the files of each, and how you will see that it works. Look for the step that
         is most likely to be wrong, and check it first.
      3. Implement one step at a time, running the tests after each.
  oracle:
    mode: oracle
    fresh: true
