// Every grant, at /grants/.
export { GrantsPage as default } from "@/components/grants/grants-page";
