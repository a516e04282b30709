// Tells of each new need, or group of like ones, while no tab of the dashboard is in front.
import { useEffect, useEffectEvent, useRef } from "react";
import { useHome } from "@/components/client/queries";
import { runUrl } from "@/components/client/urls";
import { chime, notify, useAlerts } from "@/components/shared/settings/alerts";
import { useGo } from "@/components/ui/app-link";
import type { HomeView } from "@/server/core/api/views";
import { likenessOf, type Need } from "@/server/core/model/need";
import { headline, plain } from "@/server/core/text";
import { needTitle } from "@/server/core/workflow/need-text";
import { isAnyTabInFront, useFrontMark, useMayPlay, useSoleTab } from "./tabs";

export function CallBack() {
  const home = useHome().data;
  const go = useGo();
  const [{ desktop, sound }] = useAlerts();
  const notifies = useSoleTab("notifier", desktop);
  const chimes = useSoleTab("chimer", useMayPlay() && sound);
  useFrontMark();
  /** What waits, by likeness, with its notification if this tab showed one. */
  const waiting = useRef<Map<string, Notification | null>>(null);
  /** An older need of an ended run that appears is no news: Home had no room for it before. */
  const leftOutUntil = useRef("");

  const tell = useEffectEvent(async ({ needs, needing, more }: HomeView) => {
    const open = new Map(needs.map((need): [string, Need] => [likenessOf(need), need]));
    // What waits when the page opens is no news.
    waiting.current ??= new Map([...open.keys()].map((key) => [key, null]));
    const known = waiting.current;
    for (const [key, shown] of known) {
      if (open.has(key)) continue;
      shown?.close();
      known.delete(key);
    }
    const added = [...open].filter(([key]) => !known.has(key));
    for (const [key] of added) known.set(key, null);
    const hasEnded = ({ runId }: Need) => needing?.some(({ id, endedAt }) => id === runId && endedAt);
    const news = added.filter(([, need]) => !hasEnded(need) || need.at > leftOutUntil.current);
    leftOutUntil.current = more ? (needs.findLast(hasEnded)?.at ?? "") : "";
    if (news.length === 0 || (await isAnyTabInFront())) return;
    if (chimes) chime();
    if (!notifies) return;
    for (const [key, need] of news.filter(([key]) => known.has(key))) {
      const run = needing?.find(({ id }) => id === need.runId);
      const shown =
        run && !run.private
          ? notify(needTitle(need), { tag: need.id, body: headline(plain(run.goal)) })
          : notify("A private run needs you", { tag: need.id });
      shown?.addEventListener("click", () => {
        window.focus();
        go(runUrl(need.runId));
        shown.close();
      });
      known.set(key, shown);
    }
  });
  useEffect(() => {
    if (home) void tell(home);
  }, [home]);
  return null;
}
