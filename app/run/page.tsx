// One run, at /run/?id=RUN&tab=TAB&seat=SEAT&check=CHECK.
export { RunPage as default } from "@/components/run/run-page";
