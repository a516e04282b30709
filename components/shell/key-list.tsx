// Every key, as `?` lists them.
import { Button } from "../ui/button";
import { Kbd } from "../ui/keys";
import { Modal } from "../ui/modal";

const modifier = () => (/Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl");

export const paletteKey = () => `${modifier()} K`;

const sections = () => ({
  Anywhere: [
    [paletteKey(), "Command palette"],
    ["n", "New run"],
    ["j", "Next card"],
    ["k", "Previous card"],
    ["L", "Land all"],
    ["?", "This list"],
  ],
  "In a card's field": [
    ["Enter", "Send a one-line note"],
    [`${modifier()} Enter`, "Send a longer text"],
    ["Esc", "Back to the card"],
  ],
  "On the focused card": [
    ["a", "Approve, accept, answer or try again"],
    ["m", "Approve and remember"],
    ["d", "Deny, send back or drop"],
    ["r", "Reply, follow up or launch again"],
    ["p", "Prompt an agent that has not answered"],
    ["e", "Edit the goal or the plan"],
    ["v", "View the changes, output, task or terminal"],
    ["l", "Land"],
    ["c", "Morning: show the changes"],
    ["s", "Morning: skip in Land all"],
    ["w", "Waive: override, or remove a limit"],
    ["x", "Stop or archive the run"],
    ["g", "Group similar requests"],
    ["u", "Ungroup, or undo your edits"],
    ["o", "Open the run"],
  ],
});

export function KeyList({ onClose }: { onClose: () => void }) {
  return (
    <Modal label="Keys" onClose={onClose}>
      {(close) => (
        <div className="p-5">
          <div className="mb-3 flex items-center justify-between">
            <h2 className="font-semibold text-[15px]">Keys</h2>
            <Button small look="quiet" onClick={close}>
              Close
            </Button>
          </div>
          <div className="grid gap-x-10 gap-y-4 sm:grid-flow-col sm:grid-cols-[2fr_3fr] sm:grid-rows-[auto_1fr]">
            {Object.entries(sections()).map(([name, keys]) => (
              <section key={name} className="last:row-span-2">
                <h3 className="mb-1 font-medium text-muted text-xs">{name}</h3>
                <dl>
                  {keys.map(([key, does]) => (
                    <div key={key} className="flex items-center justify-between gap-3 py-1">
                      <dt>{does}</dt>
                      <dd className="flex">
                        <Kbd>{key}</Kbd>
                      </dd>
                    </div>
                  ))}
                </dl>
              </section>
            ))}
          </div>
        </div>
      )}
    </Modal>
  );
}
