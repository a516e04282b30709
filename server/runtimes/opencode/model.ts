// Choosing an agent's model as OpenCode would, but never one of its free hosted models that nobody has named.
import { z } from "zod";
import type { SeatFile } from "../bridge/connection";
import { ownFile, readJson } from "./account";
import type { OpenCodeServer } from "./server";
import { REHEARSAL_MODEL } from "./settings";
import type { Config, ModelChoice } from "./wire";

type Model = { limit: { context: number }; variants?: Record<string, unknown> };
type Provider = { id: string; options: { apiKey?: string }; models: Record<string, Model> };

const Recent = z
  .object({ recent: z.array(z.object({ providerID: z.string(), modelID: z.string() })) })
  .catch({ recent: [] });

export const nameOf = ({ providerID, modelID }: ModelChoice): string => `${providerID}/${modelID}`;

export async function chooseModel(
  server: OpenCodeServer,
  seat: SeatFile,
): Promise<{ model: ModelChoice; windowOf(model: ModelChoice): number | undefined }> {
  const config = await server.get<Config>("/config");
  const listed = await server.get<{ providers: Provider[]; default: Record<string, string> }>("/config/providers");
  const find = ({ providerID, modelID }: ModelChoice): Model | undefined =>
    listed.providers.find(({ id }) => id === providerID)?.models[modelID];

  const own = listed.providers
    .filter(({ id, options }) => id !== "opencode" || options.apiKey !== "public")
    .map(({ id }) => id);
  const usual = [
    ...Recent.parse(readJson(ownFile("STATE", "model.json"))).recent,
    ...[...Object.keys(config.provider ?? {}), ...own].map((id) => ({
      providerID: id,
      modelID: listed.default[id] ?? "",
    })),
  ].find((each) => own.includes(each.providerID) && find(each));
  const named = seat.rehearsal
    ? REHEARSAL_MODEL
    : (seat.model ?? config.agent?.[config.default_agent ?? "build"]?.model ?? config.model);
  const [providerID = "", ...rest] = named?.split("/") ?? [];
  const model = named ? { providerID, modelID: rest.join("/") } : usual;
  const found = model && find(model);
  if (!found)
    throw new Error(
      `OpenCode has no model ${named ?? "but its free hosted ones"}. Sign in with "opencode auth login", or name one that "opencode models" lists.`,
    );

  const efforts = seat.effort === "max" ? ["max", "xhigh", "high"] : [seat.effort ?? ""];
  const variant = efforts.find((effort) => found.variants?.[effort]);
  return { model: { ...model, variant }, windowOf: (each) => find(each)?.limit.context };
}
