// What a program does with its arguments, and the few words in which the table of programs says so.
import { type Access, type Deed, type DeedDetail, UNKNOWN } from "../effect";
import type { Place } from "../place";

export type Invocation = {
  name: string;
  args: string[];
  /** Null when nothing is piped or redirected in. */
  stdin: string | null;
  exists(path: string): boolean;
  /** What an earlier part of the same command wrote to this file. */
  written(path: string): string | undefined;
  place: Place;
};

export type Use =
  | { kind: Access; path: string }
  | ({ kind: "start"; deed: Deed; subject: string } & DeedDetail)
  | { kind: "command"; argv: string[]; variables: string[] }
  | { kind: "script"; source: string; args: string[] }
  | { kind: "within"; folder: string; uses: Use[] }
  /** Uses that depend on what is in the folder where they would happen. */
  | { kind: "there"; uses(cwd: string): Use[] }
  | { kind: "fills"; path: string; text: string }
  | { kind: "prints"; text: string };

export type Program = (call: Invocation) => Use[];

/** Keyed by program names, with spaces between them. */
export type Programs = Record<string, Program>;

/** What a program that starts others may ask about them. */
export type Catalog = {
  has(name: string): boolean;
  /** `npx` and the like may start it without asking, even where it would be fetched. */
  isTool(name: string): boolean;
  /** Among another program's arguments, its name most likely starts a command. */
  isWrappable(name: string): boolean;
};

export function paths(kind: Access, list: string[]): Use[] {
  return list.filter((path) => path !== "-" && path !== "").map((path) => ({ kind, path }));
}

export function does(deed: Deed, ...subject: (string | undefined)[]): Use[] {
  return [{ kind: "start", deed, subject: subject.filter(Boolean).join(" ") }];
}

export function detailed(detail: DeedDetail, uses: Use[]): Use[] {
  return uses.map((use) => (use.kind === "start" ? { ...use, ...detail } : use));
}

export function runs(argv: string[], variables: string[] = []): Use[] {
  return argv.length > 0 ? [{ kind: "command", argv, variables }] : [];
}

export function script(source: string, args: string[] = []): Use[] {
  return [{ kind: "script", source, args }];
}

const PACKAGE = /^((?:@\w[\w.-]*\/)?\w[\w.-]*)(?:\[[\w,-]+\])?(?:[@=<>~!][\w.*^~<>=!,| +-]*)?$/;
const PLAIN_FLAG =
  /^(-[DEPOdq]|--(save(-\w+)?|dev|exact|peer|optional|quiet|silent|ignore-scripts|legacy-peer-deps|no-(audit|fund|save|default-features)|(features|group|filter|workspace)(=.*)?))$/;

/** Adding to the project. The packages are named only when each is a plain name and no flag picks another source. */
export function adds({ name, args }: Invocation, subcommand: string, specs: string[]): Use[] {
  const packages = specs
    .flatMap((spec) => PACKAGE.exec(spec)?.[1] ?? [])
    .filter((each) => !/\.(tgz|gz|tar|whl|zip)$/.test(each));
  const isPlain = packages.length === specs.length && args.every((arg) => !arg.startsWith("-") || PLAIN_FLAG.test(arg));
  const subject = [name, subcommand, ...specs.slice(0, 3)].join(" ");
  return [
    { kind: "start", deed: "install", subject, ...(isPlain && packages.length > 0 ? { packages } : {}) },
    ...paths("write", ["."]),
  ];
}

export function prints(text: string): Use[] {
  return [{ kind: "prints", text }];
}

export function within(folders: string[], uses: Use[]): Use[] {
  return folders.reduceRight((inner, folder): Use[] => [{ kind: "within", folder, uses: inner }], uses);
}

export function isOneOf(word: string | undefined, words: string): boolean {
  return word !== undefined && words.split(" ").includes(word);
}

export type Options = {
  operands: string[];
  /** Each takes flags with spaces between them. */
  has(flags: string): boolean;
  values(flags: string): string[];
};

/** Splits arguments as getopt would. `valued` lists the flags that take a value; `stops` ends at the first operand. */
export function options(args: string[], valued = "", stops = false): Options {
  const flags: [flag: string, value?: string][] = [];
  let operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    const isFlag = /^-./s.test(arg);
    if (arg === "--" || (stops && !isFlag)) {
      operands = operands.concat(args.slice(arg === "--" ? index + 1 : index));
      break;
    }
    if (!isFlag) operands.push(arg);
    else if (isOneOf(arg, valued)) flags.push([arg, args[++index] ?? UNKNOWN]);
    else if (arg.startsWith("--")) {
      const [flag = arg, value] = arg.split(/=(.*)/s);
      flags.push([flag, value]);
    } else {
      const letters = [...arg.slice(1, 20)].map((letter) => `-${letter}`);
      const at = letters.findIndex((flag) => isOneOf(flag, valued));
      for (const flag of at < 0 ? letters : letters.slice(0, at)) flags.push([flag]);
      if (at >= 0) flags.push([letters[at] ?? "", arg.slice(at + 2) || (args[++index] ?? UNKNOWN)]);
    }
  }
  return {
    operands,
    has: (wanted) => flags.some(([flag]) => isOneOf(flag, wanted)),
    values: (wanted) => flags.flatMap(([flag, value]) => (isOneOf(flag, wanted) && value !== undefined ? [value] : [])),
  };
}
