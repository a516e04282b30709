// Putting an import under .muster. What is there already is never replaced.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { messageOf, Problem } from "../../core/errors";
import { ProjectFile } from "../project/project-file";
import { parseYaml, readText } from "../yaml-file";
import { type Converted, type ImportedSettings, withoutEmpty } from "./converted";

export type WrittenImport = { written: string[]; warnings: string[] };

export async function writeImport({ files, settings }: Converted, home: string): Promise<WrittenImport> {
  const warnings: string[] = [];
  const changes = new Map<string, string>();
  for (const [name, text] of Object.entries(files)) {
    const path = join(home, ".muster", name);
    if (!existsSync(path)) changes.set(path, text);
    else if ((await readText(path)) !== text)
      throw new Problem(`${path} is there already, and differs. Nothing was written.`, "Move it away, and try again.");
  }
  if (settings) {
    const path = join(home, ".muster/muster.yaml");
    const text = await merged(path, usable(settings, home, warnings), warnings);
    if (text !== null) changes.set(path, text);
  }
  for (const [path, text] of changes) {
    try {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, text);
    } catch (error) {
      throw new Problem(
        `${path} cannot be written: ${messageOf(error)}.`,
        "Run this in a folder that you can write to.",
      );
    }
  }
  return { written: [...changes.keys()], warnings };
}

/** A layer whose file is missing would stop every launch in the project. */
function usable(settings: ImportedSettings, home: string, warnings: string[]): ImportedSettings {
  const layers = settings.context?.layers?.filter(({ name, file }) => {
    const isMissing = file !== undefined && !existsSync(join(home, file));
    if (isMissing) warnings.push(`The layer "${name}" was not written: ${file} is missing. Add it, and import again.`);
    return !isMissing;
  });
  return withoutEmpty({ ...settings, context: { ...settings.context, layers } });
}

/** The file's new text, or null if it would say the same. */
async function merged(path: string, settings: ImportedSettings, warnings: string[]): Promise<string | null> {
  const before = existsSync(path) ? await readText(path) : "";
  const meant = parseYaml(path, before, ProjectFile).value;
  const document: Document = parseDocument(before, { merge: true });
  if (!isMap(document.contents)) document.contents = document.createNode({});
  merge(document, document.contents, document.toJS(), settings, [], warnings);
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  if (isDeepStrictEqual(parseYaml(path, text, ProjectFile).value, meant)) return null;
  const hadCrlf = before !== "" && (await readFile(path)).includes("\r\n");
  return hadCrlf ? text.replaceAll("\n", "\r\n") : text;
}

const bare = (key: unknown): string => String(key).toLowerCase().replace(/[-_]/g, "");

/** `held` is the value of the map `node`, with aliases and merge keys resolved. */
function merge(document: Document, node: unknown, held: object, added: object, path: string[], warnings: string[]) {
  if (!isMap(node)) return;
  for (const [name, value] of Object.entries(added)) {
    const [key, old] = Object.entries(held).find(([each]) => bare(each) === bare(name)) ?? [name, null];
    const child: unknown = node.get(key, true);
    const at = [...path, key];
    const keep = (what: string) => warnings.push(`muster.yaml keeps its own \`${at.join(".")}\`, without ${what}.`);
    const replace = (next: unknown): void => {
      const made = document.createNode(next, { aliasDuplicateObjects: false });
      if (isNode(child)) made.commentBefore = [child.commentBefore, child.comment].filter(Boolean).join("\n") || null;
      node.set(key, made);
    };
    if (old === null) replace(value);
    else if (isNode(child) && "anchor" in child && child.anchor) keep(`${JSON.stringify(value)}: it has an anchor`);
    else if (Array.isArray(value)) {
      const items: unknown[] = [old].flat();
      const fresh = value.filter((item) => {
        if (items.some((each) => isDeepStrictEqual(each, item))) return false;
        const isTaken = item.name !== undefined && items.some((each) => Object(each).name === item.name);
        if (isTaken) keep(`the imported "${item.name}"`);
        return !isTaken;
      });
      if (isSeq(child)) for (const item of fresh) child.add(document.createNode(item));
      else if (fresh.length > 0) replace([...items, ...fresh]);
    } else if (typeof value === "object") {
      if (!isMap(child) && !isScalar(child)) replace(old);
      merge(document, node.get(key, true), old, value, at, warnings);
    } else if (old !== value) keep(`the imported ${JSON.stringify(value)}`);
  }
}
