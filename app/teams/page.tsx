// The teams of a repository, at /teams/?repo=PATH&team=ID.
export { TeamsPage as default } from "@/components/teams/teams-page";
