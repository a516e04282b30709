// The server's emulator answers a program's queries. If a viewer did too, the second answer would arrive as typing.
import type { IFunctionIdentifier, Terminal } from "@xterm/xterm";

const CSI_QUERIES: Record<string, IFunctionIdentifier> = {
  DA1: { final: "c" },
  DA2: { prefix: ">", final: "c" },
  DSR: { final: "n" },
  DECDSR: { prefix: "?", final: "n" },
  DECRQM: { intermediates: "$", final: "p" },
  privateDECRQM: { prefix: "?", intermediates: "$", final: "p" },
  XTVERSION: { prefix: ">", final: "q" },
};
const DECRQSS: IFunctionIdentifier = { intermediates: "$", final: "q" };
/** The palette, foreground, background and cursor colours. These set a colour too; only `?` asks. */
const COLOUR_OSCS = [4, 10, 11, 12];

export function ignoreDeviceQueries({ parser }: Terminal): void {
  for (const query of Object.values(CSI_QUERIES)) parser.registerCsiHandler(query, () => true);
  parser.registerDcsHandler(DECRQSS, () => true);
  for (const osc of COLOUR_OSCS) parser.registerOscHandler(osc, (data) => data.split(";").includes("?"));
}
