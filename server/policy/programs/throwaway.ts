// Muster's own command for agents: it sets up a checkout in the seat's temp folder, and prints where.
import { join } from "node:path";
import { type Programs, prints } from "./use";

export const THROWAWAY = "throwaway";
const NAMES = ["base", "head"];

export function throwawayFolder(temp: string, name: string): string {
  return join(temp, `checkout-${name}`);
}

/** The command makes its folder even when it fails. */
export function isThrowaway(path: string, temp: string): boolean {
  return NAMES.some((name) => path === throwawayFolder(temp, name));
}

export const THROWAWAYS: Programs = {
  [THROWAWAY]: ({ args: [name = "base"], place }) =>
    NAMES.includes(name) ? prints(throwawayFolder(place.temp, name)) : [],
};
