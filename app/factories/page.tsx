// The factories of a repository, at /factories/?repo=PATH&name=NAME.
export { FactoriesPage as default } from "@/components/factories/factories-page";
