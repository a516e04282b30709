import { expect, test, vi } from "vitest";
import { createSlots, takeSlots, takeSpareSlots } from "./slots";

const { signal } = new AbortController();

test.for([
  [true, false],
  [false, true],
])("mutants (exclusive: %s) give way to a check (exclusive: %s) that waits for them", async ([spare, real]) => {
  const slots = createSlots();
  const giveWay = vi.fn(() => release());
  const release = await takeSpareSlots(slots, spare, signal, giveWay);
  await takeSlots(slots, real, signal);
  expect(giveWay).toHaveBeenCalledOnce();
});

test("a check does not wait behind exclusive mutants that wait themselves", async () => {
  const [slots, order] = [createSlots(), []];
  const first = await takeSlots(slots, false, signal);
  const spare = takeSpareSlots(slots, true, signal, () => {}).then(() => order.push("mutants"));
  const second = await takeSlots(slots, false, signal);
  order.push("check");
  first();
  second();
  await spare;
  expect(order).toEqual(["check", "mutants"]);
});

test("no more checks run at once than the cap allows, and mutants make way for one", async () => {
  const slots = createSlots(2);
  const first = await takeSlots(slots, false, signal);
  const release = await takeSpareSlots(slots, false, signal, () => release());
  await takeSlots(slots, false, signal);
  const third = vi.fn();
  const waiting = takeSlots(slots, false, signal).then(third);
  await new Promise(setImmediate);
  expect(third).not.toHaveBeenCalled();
  first();
  await waiting;
});
