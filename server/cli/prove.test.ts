import { expect, test } from "vitest";
import { prove } from "./prove";

test("an empty base is refused, and is not taken for HEAD", async () => {
  await expect(prove("/no/such/folder", { base: "", commit: "HEAD" })).rejects.toThrow("--base is empty.");
});
