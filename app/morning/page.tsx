// What has happened since the owner last looked.
export { MorningPage as default } from "@/components/morning/morning-page";
