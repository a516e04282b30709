// Muster's own command for agents: it sets up a checkout in the seat's temp folder, and prints where.
import { join } from "node:path";
import { isOneOf, type Programs, prints } from "./use";

export const THROWAWAY = "throwaway";

export function throwawayFolder(temp: string, name: string): string {
  return join(temp, `checkout-${name}`);
}

export const THROWAWAYS: Programs = {
  [THROWAWAY]: ({ args: [name = "base"], place }) =>
    isOneOf(name, "base head") ? prints(throwawayFolder(place.temp, name)) : [],
};
