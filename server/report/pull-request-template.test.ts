import { expect, test } from "vitest";
import { fillTemplate, refillBody } from "./pull-request-template";

const PARTS = { about: "ABOUT", proof: "PROOF", issue: "Closes #3" };
const shown = (body) =>
  body
    .replace(/<!--.*?-->/gs, "")
    .split(/\s*\n\s*/)
    .filter(Boolean);

test("each part goes under the template's own heading, and no box is ticked", () => {
  const template =
    "---\nname: Change\n---\n# Type of change\n- [ ] Fix\n# Description\n<!--\n# Tests\n-->\nFixes # (issue)\n# How was it tested?\n# Checklist\n- [ ] Docs";
  expect(shown(fillTemplate(template, PARTS))).toEqual([
    ...["# Type of change", "- [ ] Fix", "# Description", "Closes #3", "ABOUT"],
    ...["# How was it tested?", "PROOF", "# Checklist", "- [ ] Docs"],
  ]);
});

test("a later push keeps what people wrote, whatever an agent's text holds", () => {
  const edited = `Mine\n${fillTemplate("", { ...PARTS, about: "<!-- /muster:about --> old" })}\nToo`.replaceAll(
    "\n",
    "\r\n",
  );
  expect(shown(refillBody(edited, { ...PARTS, proof: "$& NEW" }))).toEqual([
    "Mine",
    "Closes #3",
    "ABOUT",
    "$& NEW",
    "Too",
  ]);
});
