// What the palette offers. It decides only on the card that had the focus; to any other it leads.

import {
  Bot,
  CircleAlert,
  CircleDot,
  CornerDownLeft,
  FolderSearch,
  Keyboard,
  type LucideIcon,
  PanelTop,
  Plus,
} from "lucide-react";
import { useState } from "react";
import { headline, plain } from "@/server/core/text";
import { needTitle } from "@/server/core/workflow/need-text";
import { shownSeats } from "@/server/core/workflow/seats";
import { useIsClosed } from "../client/access";
import { useAllRuns, useHome, useRun } from "../client/queries";
import { intakeUrl, launchUrl, needUrl, runUrl } from "../client/urls";
import { useOtherRepo } from "../client/use-repo";
import { actionsOf, focusedCard, focusNeed } from "../shared/inbox/card-keys";
import { useGo } from "../ui/app-link";
import { folderName } from "../ui/format";
import { useSteady } from "../ui/use-steady";
import { useCatalogue } from "./catalogue";
import { placesIn } from "./places";

type Entry = { label: string; detail?: string; key?: string; icon: LucideIcon; perform: () => void };

/** The page as it was when the palette opened, before that took the focus. */
function readPage() {
  const card = focusedCard();
  return {
    runId: location.pathname.startsWith("/run") ? (new URLSearchParams(location.search).get("id") ?? "") : "",
    cardTitle: card?.querySelector("h3")?.textContent ?? "",
    actions: card ? actionsOf(card) : [],
    tabs: [...document.querySelectorAll<HTMLElement>("a[role=tab]")],
  };
}

/** A list only grows while the palette is open, so that Enter takes the entry that the owner saw. */
function useGrowing<Item extends { id: string }>(items: Item[]): Item[] {
  return useSteady(items, "append").map(({ item }) => item);
}

export type Section = [heading: string, entries: (Entry & { id: string })[]];

export function usePaletteEntries(showKeys: () => void): Section[] {
  const go = useGo();
  const isClosed = useIsClosed();
  const [{ runId, cardTitle, actions, tabs }] = useState(readPage);
  const home = useHome().data;
  const run = useRun(runId).data?.run;
  const needs = useGrowing(home?.needs ?? []);
  const runs = useGrowing(useAllRuns());
  const seats = useGrowing(run ? shownSeats(run) : []);
  const repo = useOtherRepo();
  const catalogue = useCatalogue();
  const goals = new Map(runs.map(({ id, goal }) => [id, headline(plain(goal))]));
  const sections: [string, Entry[]][] = [
    [`This card: ${cardTitle}`, actions.map((action) => ({ ...action, icon: CornerDownLeft }))],
    [
      "Needs you",
      needs.map((need) => ({
        label: needTitle(need),
        detail: goals.get(need.runId),
        icon: CircleAlert,
        perform: () => focusNeed(need.id) || go(needUrl(need.id)),
      })),
    ],
    [
      "This run",
      [
        ...tabs.map((tab) => ({
          label: tab.textContent.trim(),
          detail: "Tab",
          icon: PanelTop,
          perform: () => tab.click(),
        })),
        ...seats.map(({ id }) => ({
          label: id,
          detail: "Agent",
          icon: Bot,
          perform: () => go(runUrl(runId, { tab: "conversation", seat: id })),
        })),
      ],
    ],
    [
      "Go to",
      [
        ...[
          { label: "New run", key: "n", icon: Plus, href: launchUrl({ repo }) },
          ...placesIn(repo).map(({ name, href, icon }) => ({ label: name, icon, href })),
          { label: "Intake", detail: "From another tool", icon: FolderSearch, href: intakeUrl(repo) },
        ].flatMap(({ href, ...entry }) => (isClosed(href) ? [] : { ...entry, perform: () => go(href) })),
        { label: "Keys", key: "?", icon: Keyboard, perform: showKeys },
      ],
    ],
    [
      "Runs",
      runs.map(({ id, repo }) => ({
        label: goals.get(id) ?? id,
        detail: folderName(repo),
        icon: CircleDot,
        perform: () => go(runUrl(id)),
      })),
    ],
    ...catalogue.map(([heading, entries]): [string, Entry[]] => [
      heading,
      entries.map(({ href, ...entry }) => ({ ...entry, perform: () => go(href) })),
    ]),
  ];
  return sections
    .filter(([, entries]) => entries.length > 0)
    .map(([heading, entries]) => [heading, entries.map((entry, index) => ({ ...entry, id: `${heading}/${index}` }))]);
}
