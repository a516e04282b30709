// Who sits in which room of a zob-harness team, and who may address whom.
import type { Mode } from "../../core/model/team";
import { safeName } from "./converted";
import type { ImportedValue } from "./entry";

type Found = (string | undefined)[];

export type RoomMembership = { rooms: string[]; aliases: string[]; roles: string[] };
export type RoomSpeaker = RoomMembership & { name: string; mode: Mode; policies: ImportedValue[] };

/** Each entry may name rooms, by id or with an alias and a role there. */
export function seatingOf(entries: ImportedValue[]): RoomMembership {
  const [rooms, aliases, roles]: [Found, Found, Found] = [[], [], []];
  for (const entry of entries) {
    aliases.push(entry.get("alias").text());
    for (const room of entry.get("rooms").items()) {
      const isPlain = typeof room.peek === "string";
      rooms.push((isPlain ? room : room.get("id")).required());
      if (isPlain) continue;
      aliases.push(room.get("alias").text());
      const role = room.get("role").text();
      if (role !== "member") roles.push(role);
      if (room.get("active").peek === true) room.get("active").flag();
    }
    rooms.push(...["room", "defaultRoom", "activeRoom"].map((key) => entry.get(key).text()));
  }
  const distinct = (list: Found) => [...new Set(list.flatMap((each) => each ?? []))];
  return { rooms: distinct(rooms), aliases: distinct(aliases), roles: distinct(roles) };
}

/** What all of its policies allow together. Undefined is everyone. */
export function talksOf(speaker: RoomSpeaker, team: RoomSpeaker[]): string[] | undefined {
  const hasRooms = team.some(({ rooms }) => rooms.length > 0);
  const others = team.filter((other) => other !== speaker);
  let [rooms, peers] = [speaker.rooms, others];
  for (const policy of speaker.policies) {
    const isOff = ["zpeerContact", "allowZpeerContact"].map((key) => policy.get(key).flag()).includes(false);
    if (isOff) [rooms, peers] = [[], []];
    const allowed = policy.get("allowedRooms").texts();
    if (allowed) rooms = rooms.filter((room) => allowed.includes(room));
    const aliases = policy.get("allowedAliases").texts();
    if (aliases?.length && aliases.every((alias) => speaker.aliases.includes(alias)))
      policy.get("allowedAliases").warn("names only the agent itself, so its rooms decide whom it may address");
    else if (aliases)
      peers = peers.filter((peer) => [peer.name, ...peer.aliases].some((alias) => aliases.includes(alias)));
    if (policy.get("workerToWorkerDirect").flag() === false && speaker.mode !== "orchestrator")
      peers = peers.filter(({ mode }) => mode === "orchestrator");
    // These say what always holds in Muster: the owner sees every message.
    if (policy.get("parentVisible").peek === true) policy.get("parentVisible").flag();
    if (policy.get("hiddenPeerChat").peek === false) policy.get("hiddenPeerChat").flag();
  }
  if (!hasRooms) return peers.length === others.length ? undefined : peers.map(({ name }) => name);
  return [
    ...peers.filter((peer) => peer.rooms.some((room) => rooms.includes(room))).map(({ name }) => name),
    ...rooms.map((room) => `#${safeName(room)}`),
  ];
}
