// Work that a forge gives to an ended run keeps to the machine's caps.

import { type Engine, runOf } from "../engine";
import { mayReturn } from "../queue/caps";
import { noted, publishingOf, recordOnForge } from "./records";

/** If it has none, the run's page says so, and the next look asks again. */
export async function hasRoom(engine: Engine, runId: string): Promise<boolean> {
  if (mayReturn(engine, runId)) return true;
  const text = "Put off what is new until the machine's caps have room";
  if (publishingOf(runOf(engine, runId)).did?.text !== text)
    await recordOnForge(engine, runId, { type: "forge.waiting", text }, { did: noted(text) });
  return false;
}
