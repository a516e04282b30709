// In which launches the oracle comes from a second vendor.
import { useSecondVendor } from "../shared/settings/use-second-vendor";
import { Failure } from "../ui/notice";
import { Setting } from "./setting";

export function SecondVendorSetting() {
  const { value, set, error } = useSecondVendor();
  return (
    <div className="flex flex-col gap-2">
      <div className="card divide-y">
        <Setting
          title="In the launch form"
          about="The form says which two programs get the code."
          on={value === "form" || value === "always"}
          disabled={!value}
          trial={null}
          onChange={(on) => set(on ? "form" : "never")}
        />
        <Setting
          title="In every other launch"
          about="The command line, unattended runs, schedules and factories. The run's page says where the code went."
          on={value === "always"}
          disabled={!value}
          trial={null}
          onChange={(on) => set(on ? "always" : "form")}
        />
      </div>
      <Failure error={error} />
    </div>
  );
}
