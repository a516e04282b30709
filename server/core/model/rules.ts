// A project's own rules for the gate and the sandbox: `policy` in .muster/muster.yaml.

import { z } from "zod";
import { Risk } from "./call";
import { narrowerNetwork } from "./hosts";
import { lowerCase } from "./team";
import { TimeoutSeconds } from "./timeout";

function listOf(entry: z.ZodType<string, string>) {
  return z
    .preprocess((value) => (typeof value === "string" ? [value] : (value ?? [])), z.array(entry).max(1000))
    .meta({ or: ["string", "null"] })
    .prefault([]);
}

/** A section that is missing, or was left empty, has its defaults. */
function section<Shape extends z.ZodRawShape>(shape: Shape) {
  return z
    .preprocess((value) => value ?? {}, z.strictObject(shape))
    .meta({ or: ["null"] })
    .prefault({});
}

export const CommandPattern = z
  .string()
  .trim()
  .min(1, "a command cannot be empty")
  .max(500)
  .refine(
    (text) => !/[|&;<>`\n]|\$\(/.test(text),
    "give one program and its first words, with no pipe, chain or redirection",
  )
  .refine((text) => !/["']/.test(text.replace(/"[^"]*"|'[^']*'/g, "")), "a quote is not closed");

const PathPattern = z
  .string()
  .trim()
  .min(1, "a path cannot be empty")
  .refine(
    (text) => !text.split("/").includes(".."),
    "a path cannot hold `..`; start it with / or ~ to leave the project",
  )
  .refine((text) => !text.startsWith("!"), "a path cannot be negated");

export const OutsidePath = z
  .string()
  .trim()
  .regex(/^(~|~?\/.*)$/, "give a path that starts with / or ~");

export const HostPattern = z
  .string()
  .trim()
  .toLowerCase()
  .max(260)
  .regex(
    /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d{1,5})?$/,
    "give a host, such as example.org, *.example.org or localhost:5432, with no https:// and no path",
  );

/** Any host, none, or only these. */
export const NetworkSetting = z.union([z.boolean(), z.array(HostPattern).max(1000)], {
  error: "give true, false or a list of hosts, such as [example.org, '*.example.com', 'localhost:5432']",
});
export type NetworkSetting = z.infer<typeof NetworkSetting>;

export const Rules = section({
  ask: z.preprocess(lowerCase, z.enum(["always", "risky", "never"])).default("risky"),
  commands: section({ allow: listOf(CommandPattern), ask: listOf(CommandPattern), deny: listOf(CommandPattern) }),
  paths: section({
    "no-access": listOf(PathPattern),
    "read-only": listOf(PathPattern),
    "no-delete": listOf(PathPattern),
    /** These two bind only file tools and plain file commands such as `cat`, and no other program. */
    "no-open": listOf(PathPattern),
    "no-edit": listOf(PathPattern),
  }),
  /** By a tool's name, which may hold `*`. `shell`, `read` and `write` name those tools in every runtime. */
  tools: z
    .preprocess(
      (value) => value ?? {},
      z.record(
        z.string(),
        section({ risk: z.preprocess(lowerCase, Risk).optional(), timeout: TimeoutSeconds.optional() }),
      ),
    )
    .prefault({}),
  sandbox: section({
    network: NetworkSetting.default(true),
    /** Megabytes. */
    memory: z.int().min(64).default(8192),
    processes: z.int().min(8).default(1024),
    /** Megabytes. */
    output: z.number().positive().default(200),
    writable: listOf(OutsidePath),
    readable: listOf(OutsidePath),
    env: listOf(z.string().regex(/^\w+$/, "give a variable's name")),
    /** The commands of the services that have `sandbox: false`. Reading the project's file fills this in. */
    outside: z.array(z.string()).optional(),
  }),
});
export type Rules = z.infer<typeof Rules>;

export const DEFAULT_RULES: Rules = Rules.parse({});

/** Each way in which the rules allow more than the defaults do, in the words that the owner accepts. */
export function loosenings({ commands, tools, sandbox }: Rules): string[] {
  return [
    ...commands.allow.map((command) => `Run \`${command}\` without asking`),
    ...Object.entries(tools).flatMap(([name, { risk }]) =>
      lowers(name, risk) ? [`Use the tool \`${name}\` without asking, as a ${risk} call`] : [],
    ),
    ...sandbox.writable.map((path) => `Let commands write to \`${path}\``),
    ...sandbox.readable.map((path) => `Let commands read \`${path}\``),
    ...sandbox.env.map((name) => `Let commands see \`$${name}\``),
    ...(sandbox.outside ?? []).map((command) => `Run \`${command}\` outside the sandbox, for a service`),
  ];
}

export function withoutLoosenings(rules: Rules): Rules {
  const tools = Object.entries(rules.tools).map(([name, tool]) => [
    name,
    lowers(name, tool.risk) ? { timeout: tool.timeout } : tool,
  ]);
  const { outside: _, ...sandbox } = rules.sandbox;
  return {
    ...rules,
    commands: { ...rules.commands, allow: [] },
    tools: Object.fromEntries(tools),
    sandbox: { ...sandbox, writable: [], readable: [], env: [] },
  };
}

/** The risk of a tool that the gate can see into is only ever raised. */
function lowers(name: string, risk: Risk | undefined): boolean {
  return risk !== undefined && risk !== "critical" && !["shell", "read", "write"].includes(name);
}

/** `rules`, and whatever `more` forbids or asks for beyond them. Nothing that `more` allows is taken. */
export function tightened(rules: Rules, more: Rules): Rules {
  const both = (one: string[], other: string[]): string[] => [...new Set([...one, ...other])];
  const lower = (key: "memory" | "processes" | "output"): number =>
    more.sandbox[key] < DEFAULT_RULES.sandbox[key]
      ? Math.min(rules.sandbox[key], more.sandbox[key])
      : rules.sandbox[key];
  const paths = (key: keyof Rules["paths"]): string[] => both(rules.paths[key], more.paths[key]);
  return {
    ask: rules.ask === "risky" ? more.ask : rules.ask,
    commands: {
      ...rules.commands,
      ask: both(rules.commands.ask, more.commands.ask),
      deny: both(rules.commands.deny, more.commands.deny),
    },
    paths: {
      "no-access": paths("no-access"),
      "read-only": paths("read-only"),
      "no-delete": paths("no-delete"),
      "no-open": paths("no-open"),
      "no-edit": paths("no-edit"),
    },
    tools: {
      ...rules.tools,
      ...Object.fromEntries(
        Object.entries(withoutLoosenings(more).tools).filter(([name]) => !Object.hasOwn(rules.tools, name)),
      ),
    },
    sandbox: {
      ...rules.sandbox,
      network: narrowerNetwork(rules.sandbox.network, more.sandbox.network),
      memory: lower("memory"),
      processes: lower("processes"),
      output: lower("output"),
    },
  };
}
