// Pairing by a typed code. An app on an iPhone's home screen has storage of its own, which no scanned link reaches.
import { Smartphone } from "lucide-react";
import { useState } from "react";
import { pairDevice } from "../client/use-session";
import { Button } from "../ui/button";
import { Empty } from "../ui/empty";
import { Form, Input } from "../ui/field";
import { Failure } from "../ui/notice";
import { Ticked } from "../ui/text";

export function PairForm({ refusal }: { refusal: unknown }) {
  const [code, setCode] = useState("");
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<unknown>(null);
  const submit = () => {
    setPending(true);
    void pairDevice(code)
      .catch(setError)
      .finally(() => setPending(false));
  };
  return (
    <Empty icon={Smartphone} title="This device is not paired">
      <Form className="flex flex-col gap-3" onSubmit={submit}>
        <p>
          <Ticked text="On the computer that runs Muster, pair a device in Settings, or run `muster devices pair`. Then scan the QR code, or type its code here." />
        </p>
        <div className="flex gap-2">
          <Input
            code
            aria-label="Pairing code"
            autoCapitalize="characters"
            placeholder="XXXX-XXXX-XXXX"
            maxLength={40}
            className="h-10! flex-1 text-center text-ink tracking-wider"
            value={code}
            onChange={({ target }) => setCode(target.value)}
          />
          <Button type="submit" look="primary" className="h-10!" disabled={!code.trim() || isPending}>
            Pair
          </Button>
        </div>
        <Failure error={error ?? refusal} />
      </Form>
    </Empty>
  );
}
