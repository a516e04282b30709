import { expect, test } from "vitest";
import { chooseModel } from "./model";

const model = { limit: { context: 1000 }, variants: { high: {}, xhigh: {} } };
const free = { id: "opencode", options: { apiKey: "public" }, models: { free: model } };
const own = { id: "own", options: {}, models: { "maker/big": model } };

async function chosen(providers, config = {}, seat = {}) {
  const listed = { providers, default: { opencode: "free", own: "maker/big" } };
  return (await chooseModel({ get: async (path) => (path === "/config" ? config : listed) }, seat)).model;
}

test("a free hosted model is used only if somebody has named it", async () => {
  expect(await chosen([free, own])).toMatchObject({ providerID: "own", modelID: "maker/big" });
  await expect(chosen([free])).rejects.toThrow("no model but its free hosted ones");
  expect(await chosen([free, own], { model: "opencode/free" })).toMatchObject({ modelID: "free" });
});

test("a model that is missing is not replaced by another", async () => {
  await expect(chosen([free, own], {}, { model: "own/gone" })).rejects.toThrow("no model own/gone");
});

test("an effort becomes a variant that the model has", async () => {
  expect((await chosen([own], {}, { model: "own/maker/big", effort: "max" })).variant).toBe("xhigh");
  expect((await chosen([own], {}, { effort: "low" })).variant).toBeUndefined();
});
