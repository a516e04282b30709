// The keys of "Needs you". A card's buttons declare their own, so a key can do only what the card shows.
import { useEffect } from "react";
import { isCommand, TEXT_FIELD } from "@/components/ui/keys";

const CARD = "[data-needs]";

const cards = () => [...document.querySelectorAll<HTMLElement>(CARD)].filter((card) => !card.closest("[inert]"));

export function focusedCard(): HTMLElement | null {
  return document.activeElement?.closest<HTMLElement>(CARD) ?? null;
}

/** False if this page does not show that need. */
export function focusNeed(id: string): boolean {
  const card = cards().find(({ dataset }) => dataset.needs?.split(" ").includes(encodeURIComponent(id)));
  if (card) focus(card);
  return card !== undefined;
}

function focus(card: HTMLElement): void {
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

export type CardAction = { key: string; label: string; perform: () => void };

/** An action that takes words puts the cursor in its field, from where Enter sends it. */
export function actionsOf(card: HTMLElement): CardAction[] {
  const controls = [...card.querySelectorAll<HTMLElement>("[aria-keyshortcuts]")];
  return controls.flatMap((control) => {
    const form = control.matches("[type=submit]") ? control.closest("form") : null;
    const field = form?.querySelector<HTMLElement>(`${TEXT_FIELD}, input:checked`);
    if (!field && control.matches(":disabled")) return [];
    return {
      key: control.getAttribute("aria-keyshortcuts") ?? "",
      label: `${control.title && control.matches("a") ? control.title : control.textContent?.trim()}${field ? "…" : ""}`,
      perform: () => (field ? field.focus() : control.click()),
    };
  });
}

export function useCardKeys(): void {
  useEffect(() => {
    // Where the focus last was, so that moving on from a decided card reaches its neighbour.
    let place = 0;
    const move = (step: number) => {
      const [all, from] = [cards(), focusedCard()];
      const wanted = from ? all.indexOf(from) + step : place + Math.min(step, 0);
      place = Math.max(0, Math.min(wanted, all.length - 1));
      const card = all[place];
      if (card) focus(card);
    };
    const listen = (event: KeyboardEvent) => {
      const card = focusedCard();
      if (event.key === "Escape" && !event.isComposing && !document.querySelector("dialog[open]")) {
        if (card === event.target) card?.blur();
        else card?.focus();
      }
      if (!isCommand(event)) return;
      if (event.key === "j" || event.key === "k") return move(event.key === "j" ? 1 : -1);
      const action = card && actionsOf(card).find(({ key }) => key === event.key);
      if (!action) return;
      event.preventDefault();
      action.perform();
    };
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  }, []);
}
