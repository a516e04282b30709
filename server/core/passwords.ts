// Keeping the password of an address such as https://user:password@host out of sight.

export const HIDDEN = "****";

/** For an address, or a text that quotes one. */
export function withoutPasswords(text: string): string {
  return text.replace(/(:\/\/[^/:?#]*:)[^/?#]*@/g, `$1${HIDDEN}@`);
}
