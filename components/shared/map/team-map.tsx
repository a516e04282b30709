// A team's file as a map: its agents, their specialists, and who may address whom.

import clsx from "clsx";
import { ListChecks, User, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { AGENT_PROGRAMS } from "@/server/core/model/agent-programs";
import type { Team } from "@/server/core/model/team";
import { Board, type Link } from "./board";
import { BOX, Detail, iconOf, type Member, Name, tiersOf } from "./node";

const box = (content: ReactNode, isAgent = false) => (
  <div className={clsx(BOX, "py-2", isAgent ? "border-edge" : "bg-page")}>{content}</div>
);

export function TeamMap({ team }: { team: Team }) {
  const agents = Object.entries(team.agents);
  const members = agents.map(([id, { mode, runtime, model }]): Member => {
    const duties = [
      id === team.chief && "chief",
      id === team.planning?.planner && "planner",
      id === team.planning?.challenger && "challenger",
      ...Object.entries(team.rooms).map(([room, names]) => names.includes(id) && `#${room}`),
    ].filter(Boolean);
    const content = (
      <>
        <Name icon={iconOf(mode)} name={id} part={mode} />
        <Detail text={[AGENT_PROGRAMS[runtime].title, model].filter(Boolean).join(" · ")} />
        {duties.length > 0 && <Detail text={duties.join(" · ")} />}
      </>
    );
    return { id, mode, content: box(content, true) };
  });
  const specialists = [...new Set(agents.flatMap(([, { delegates }]) => delegates))].map(
    (name): Member => ({
      id: `/${name}`,
      mode: null,
      content: box(<Name icon={Wrench} name={name} part="specialist" />),
    }),
  );
  const links = agents.flatMap(([from, { talks = [], delegates }]): Link[] => [
    ...talks.map((to): Link => ({ from, to, kind: "may", label: `${from} may address ${to}` })),
    ...delegates.map((to): Link => ({ from, to: `/${to}`, kind: "may", label: `${from} may delegate to ${to}` })),
  ]);
  const [owner, checks] = [
    box(<Name icon={User} name="You" part="owner" />),
    box(<Name icon={ListChecks} name="Checks" part="Muster" />),
  ];
  return <Board tiers={tiersOf(owner, [...members, ...specialists], checks)} links={links} />;
}
