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
