import { expect, test } from "vitest";
import { workedMs } from "../../core/workflow/budget";
import { afterSleep } from "./sleep";

test("an hour's sleep comes off the clocks of the run and of the agents that were working", () => {
  const [from, hour] = [Date.parse("2030-01-01T00:01:00Z"), 3_600_000];
  const seat = { id: "builder", state: "working", paused: false, since: "2030-01-01T00:00:00Z", workedMs: 0 };
  const { facts, put } = afterSleep(
    { restedMs: 5, seats: [seat, { ...seat, id: "oracle", state: "idle" }] },
    from,
    hour,
  );
  expect(facts.restedMs).toBe(hour + 5);
  expect(put.seats.map((each) => [each.id, workedMs(each, from + hour)])).toEqual([["builder", 60_000]]);
});
