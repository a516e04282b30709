// A draft comment under its line. It is kept as it is typed, so closing it loses nothing.
import { Button } from "@/components/ui/button";
import { Form, TextArea } from "@/components/ui/field";
import { Badge } from "@/components/ui/tone";

type Props = {
  line: number;
  text: string;
  editing: boolean;
  onEdit: (editing: boolean) => void;
  onChange: (text: string) => void;
};

export function LineComment({ line, text, editing, onEdit, onChange }: Props) {
  const close = (kept: string) => {
    onChange(kept.trim());
    onEdit(false);
  };
  return (
    <Form
      onSubmit={() => close(text)}
      className="flex flex-wrap items-start gap-2 border-y bg-page p-2.5 font-sans text-sm"
    >
      {editing ? (
        <>
          <TextArea
            autoFocus
            aria-label={`Your comment on line ${line}`}
            placeholder="What should change here?"
            className="field-sizing-content min-h-14 resize-none"
            value={text}
            onChange={(event) => onChange(event.target.value)}
            onKeyUp={({ key }) => key === "Escape" && close(text)}
          />
          <p className="flex-1 self-center text-muted text-xs">Sent with your review.</p>
          <Button key="done" small type="submit" look="primary">
            Done
          </Button>
        </>
      ) : (
        <>
          <Badge tone="busy">Draft</Badge>
          <p className="written min-w-32 flex-1">{text}</p>
          <Button key="edit" small look="quiet" onClick={() => onEdit(true)}>
            Edit
          </Button>
        </>
      )}
      <Button small look="quiet" onClick={() => close("")}>
        Discard
      </Button>
    </Form>
  );
}
