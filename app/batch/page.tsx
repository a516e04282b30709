// One batch, at /batch/?id=ID.
export { BatchPage as default } from "@/components/factories/batch-page";
