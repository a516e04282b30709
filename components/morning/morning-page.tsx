"use client";
// The morning: each run since the owner last looked, with what needs a decision first.
import { useQuery } from "@tanstack/react-query";
import { Sunrise } from "lucide-react";
import { useMemo, useState } from "react";
import type { Digest, MorningView, Standing } from "@/server/core/api/morning";
import { describeMorning, HEADINGS } from "@/server/core/api/morning-text";
import { plural } from "@/server/core/text";
import { follow, post } from "../client/http";
import { usePageQuery } from "../client/page-query";
import { morningUrl, queueUrl } from "../client/urls";
import { LandAll } from "../shared/decisions/land-all";
import { AppLink } from "../ui/app-link";
import { ButtonLink } from "../ui/button";
import { Empty } from "../ui/empty";
import { formatClock } from "../ui/format";
import { Kbd } from "../ui/keys";
import { Awaited, Page, Section } from "../ui/page";
import { PageTitle } from "../ui/page-title";
import { Segments } from "../ui/segments";
import { useSteady } from "../ui/use-steady";
import { DigestCard } from "./digest-card";
import { RefusedCard } from "./refused-card";

const SPANS = { "": "Since you last looked", "24": "24 hours", "168": "7 days" };

export function MorningPage() {
  const given = usePageQuery().get("hours") ?? "";
  const hours = given in SPANS ? given : "";
  // A tab that was left open overnight is looked at when it gets the focus, and not each time that it refreshes.
  const look = useQuery({
    queryKey: ["look"],
    queryFn: () => post<{ since: string }>("/api/morning/look"),
    ...{ gcTime: 0, refetchOnWindowFocus: "always" },
    enabled: () => !document.hidden,
  });
  const back = useMemo(() => hours && new Date(Date.now() - Number(hours) * 3_600_000).toISOString(), [hours]);
  const since = back || look.data?.since;
  const morning = useQuery({
    queryKey: ["morning", since],
    queryFn: () => follow<MorningView>(`/api/morning?since=${since}`),
    enabled: since !== undefined,
  });
  const view = morning.data;
  const about = view
    ? `Since ${formatClock(Date.parse(view.since), Date.now()).replace(/^(at|on) /, "")}: ${describeMorning(view)}.`
    : "What happened while you were away.";
  const segments = Object.entries(SPANS)
    .sort(([a], [b]) => Number(a) - Number(b))
    .map(([value, label]) => ({ href: morningUrl(value), current: value === hours, label }));
  return (
    <Page title="Morning" about={about} aside={<Segments label="Time" segments={segments} />}>
      <PageTitle page="Morning" />
      {view ? <Digests key={since} view={view} /> : <Awaited what="the morning" query={look.error ? look : morning} />}
    </Page>
  );
}

function Digests({ view }: { view: MorningView }) {
  // During a visit a run stays where it first stood, so that the focus and the reader keep their place.
  const runs = useSteady(view.runs, "append");
  const [places, setPlaces] = useState<Record<string, Standing>>({});
  const placeOf = ({ id, standing }: Digest): Standing =>
    places[id] === "going" ? standing : (places[id] ?? standing);
  if (runs.some(({ item }) => places[item.id] !== placeOf(item)))
    setPlaces(Object.fromEntries(runs.map(({ item }) => [item.id, placeOf(item)])));
  const [skipped, setSkipped] = useState<string[]>([]);
  const ready = view.runs
    .filter(({ standing }) => standing === "ready")
    .map(({ id, commit, goal, repo }) => ({ run: id, commit, goal, repo }));
  if (runs.length + view.refused.length === 0) return <Quiet waiting={view.waiting} />;
  return (
    <div className="flex flex-col gap-6">
      <div className="-my-2 sticky top-0 z-2 flex min-h-12 items-center justify-end gap-4 bg-page py-2">
        <p className="mr-auto flex flex-wrap items-center gap-1 text-muted text-xs max-sm:hidden [&>span]:mr-2">
          <Kbd>j</Kbd> <Kbd>k</Kbd> <span>move</span> <Kbd>c</Kbd> <span>changes</span> <Kbd>s</Kbd> <span>skip</span>{" "}
          <Kbd>r</Kbd> <span>follow up</span> <Kbd>⇧L</Kbd> <span>land the rest</span>
        </p>
        <LandAll look="primary" ready={ready} skipped={skipped} />
      </div>
      {Object.entries(HEADINGS).map(([standing, title]) => {
        const own = runs.filter(({ item }) => placeOf(item) === standing);
        const refused = standing === "decide" ? view.refused : [];
        return (
          own.length + refused.length > 0 && (
            <Section key={standing} title={title}>
              <ul className="flex flex-col gap-2">
                {own.map(({ item, gone }) => (
                  <DigestCard
                    key={item.id}
                    run={gone ? { ...item, standing: "settled", needs: [] } : item}
                    skipped={skipped}
                    onSkip={setSkipped}
                  />
                ))}
                {refused.map((entry) => (
                  <RefusedCard key={entry.id} entry={entry} />
                ))}
              </ul>
            </Section>
          )
        );
      })}
      {view.more > 0 && (
        <AppLink href="/" className="link">
          {plural(view.more, "more run")} on Home
        </AppLink>
      )}
    </div>
  );
}

function Quiet({ waiting }: { waiting: number }) {
  const next =
    waiting > 0 ? (
      <ButtonLink href={queueUrl()}>See the {waiting} in the queue</ButtonLink>
    ) : (
      <ButtonLink look="primary" href={queueUrl({ add: "1" })}>
        Queue some goals
      </ButtonLink>
    );
  return (
    <div className="card py-6">
      <Empty icon={Sunrise} title="Nothing has happened" actions={next}>
        Queue goals in the evening. In the morning this page has each run's change, proof and cost, and lands them
        together.
      </Empty>
    </div>
  );
}
