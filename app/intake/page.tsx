// Proposals from another tool's set-up, at /intake/?repo=PATH.
export { IntakePage as default } from "@/components/intake/intake-page";
