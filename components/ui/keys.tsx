"use client";
// Single-letter keys: which button answers to one, its hint, and when a key press is a command at all.
import { createContext, type ReactNode } from "react";

/** Gives its `value` as the `hotkey` of a button that another component draws. */
export const Hotkey = createContext<string | undefined>(undefined);

export function Kbd({ children }: { children: ReactNode }) {
  return <kbd className="key text-muted">{children}</kbd>;
}

/** Drawn by CSS, so that it is no part of its button's name or text. */
export function KeyHint({ hotkey }: { hotkey: string }) {
  return <kbd aria-hidden data-hint={hotkey} className="key key-hint" />;
}

export const TEXT_FIELD = "textarea, input:not([type=radio], [type=checkbox])";

/** False while the owner types, holds a key down, or has a dialog open. */
export function isCommand(event: KeyboardEvent): boolean {
  if (event.repeat || event.isComposing || event.defaultPrevented) return false;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return false;
  return !(event.target instanceof Element && event.target.closest(`${TEXT_FIELD}, select, [contenteditable], .xterm`));
}
