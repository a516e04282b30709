// The launch form, at /launch/?repo=DIR&goal=TEXT.
export { LaunchPage as default } from "@/components/launch/launch-page";
