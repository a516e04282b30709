// Text that users, agents and programs wrote goes into a prompt as escaped XML, so it cannot pose as Muster's words.
import { plain } from "../core/text";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

type Attributes = Record<string, string | null | undefined>;

function open(name: string, attributes: Attributes): string {
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value ? [` ${key}="${plain(value).replace(/[&<>"]/g, (found) => ENTITIES[found] ?? found)}"`] : [],
  );
  return `<${name}${pairs.join("")}>`;
}

/** An element that holds text; nothing if there is no text. */
export function leaf(name: string, text: string | null | undefined, attributes: Attributes = {}): string {
  if (!text) return "";
  return `${open(name, attributes)}${plain(text).replace(/[&<>]/g, (found) => ENTITIES[found] ?? found)}</${name}>`;
}

/** An element that holds other elements. */
export function branch(name: string, attributes: Attributes, children: string[]): string {
  return [open(name, attributes), ...children.filter(Boolean), `</${name}>`].join("\n");
}
