// Removing what a command has left. Only root can empty a read-only folder as it is, and Go, Bazel and tests make them.
import { chmod, lstat, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { execa } from "execa";

const OWNER_MAY_ALL = 0o700;

/** Removes a file, a link or a whole folder, whatever the modes in it and of the folder that holds it. */
export async function removeTree(path: string): Promise<void> {
  const remove = (): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== "EACCES" && error.code !== "EPERM") throw error;
    const parent = await lstat(dirname(path));
    if (parent.isDirectory()) await chmod(dirname(path), parent.mode | OWNER_MAY_ALL);
    await unlockFolders(path);
    await remove();
  });
}

/** Lets the user list and change every folder at or below `path`. It follows no link, and files keep their modes. */
export async function unlockFolders(path: string): Promise<void> {
  // With `;`, a folder is opened up before find looks into it. What stays locked fails the step that needs it.
  await execa("find", [path, "-type", "d", "!", "-perm", "-700", "-exec", "chmod", "u+rwx", "{}", ";"], {
    reject: false,
  });
}
