// The queue.
export { QueuePage as default } from "@/components/queue/queue-page";
