// The pages that the top bar and the palette lead to.
import { Factory, Inbox, KeyRound, ScrollText, Settings, Users } from "lucide-react";
import { auditUrl, factoriesUrl, GRANTS_URL, SETTINGS_URL, teamsUrl } from "../client/urls";

export const PLACES = [
  { name: "Needs you", href: "/", icon: Inbox },
  { name: "Teams", href: teamsUrl(), icon: Users },
  { name: "Factories", href: factoriesUrl(), icon: Factory },
  { name: "Grants", href: GRANTS_URL, icon: KeyRound },
  { name: "Audit", href: auditUrl(), icon: ScrollText },
  { name: "Settings", href: SETTINGS_URL, icon: Settings },
];
