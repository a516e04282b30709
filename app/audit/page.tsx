// Every call, at /audit/?q=WORDS&run=RUN&state=STATE&before=SEQ.
export { AuditPage as default } from "@/components/audit/audit-page";
