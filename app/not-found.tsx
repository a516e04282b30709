// An address that is no page of the dashboard.
import { Compass } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { PageTitle } from "@/components/ui/page-title";

export default function NotFound() {
  return (
    <Empty icon={Compass} title="No page has this address" actions={<ButtonLink href="/">Go home</ButtonLink>}>
      <PageTitle page="Not found" />
      Every run is listed on the home page.
    </Empty>
  );
}
