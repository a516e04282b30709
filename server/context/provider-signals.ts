// What an agent is told when it goes on after its provider's error.
import { signal } from "./signal";

export function callGarbled(): string {
  return signal("call-garbled", "Your last tool call was malformed, so nothing was run.", [
    "Call one of your tools by its name, with arguments that are valid JSON and fit its schema.",
  ]);
}

export function providerBack(): string {
  return signal("resumed", "Your provider did not answer for a while.", [
    "Go on with your work where you were cut off.",
  ]);
}

export function quotaBack(): string {
  return signal("resumed", "Your provider's quota was used up, and should have reset by now.", [
    "Go on with your work where you were cut off.",
  ]);
}
