// Home: what needs the owner, and all runs.
export { HomePage as default } from "@/components/home/home-page";
