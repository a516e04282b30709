// An address that is no page of the dashboard.
import { Compass } from "lucide-react";
import { PageTitle } from "@/components/shell/page-title";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function NotFound() {
  return (
    <Empty icon={Compass} title="No page has this address" actions={<ButtonLink href="/">Go home</ButtonLink>}>
      <PageTitle page="Not found" />
      Every run is listed on the home page.
    </Empty>
  );
}
