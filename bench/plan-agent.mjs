// Takes Pi's place in a long plan, whose 400 starts of Pi would take most of the time. It does a task or passes a review.
import { writeFileSync } from "node:fs";
import { ask, serve } from "./seat-protocol.mjs";

await serve(async (text) => {
  const task = /\/builder-(T\d+)$/.exec(process.cwd())?.[1];
  if (task) writeFileSync(`${task}.n`, "0\n");
  if (task) await ask("tools/claim", { input: { summary: `feat: do ${task}` } });
  else if (text.includes("<review ")) await ask("tools/verdict", { input: { result: "PASS", summary: "Meets it" } });
});
