import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { waitFor } from "@handrail/testkit";

/** A named pipe at which a command waits, so that others can act in the very middle of its step. */
export class Door {
  /** The shell command that waits. It only reads, so it does not change what kind of command holds it. */
  readonly wait: string;

  constructor(private readonly path: string) {
    execFileSync("mkfifo", [path]);
    this.wait = `cat ${path}`;
  }

  /** Runs `meanwhile` once a command is waiting, and then lets it through. Gives up when `isOver`. */
  async attend(meanwhile: () => Promise<void>, isOver: () => boolean): Promise<void> {
    const { pipe } = await waitFor("a command at the door", () => (isOver() ? { pipe: null } : this.#open()));
    if (pipe === null) return;
    await meanwhile().finally(() => closeSync(pipe));
  }

  #open(): { pipe: number | null } | undefined {
    try {
      return { pipe: openSync(this.path, constants.O_WRONLY | constants.O_NONBLOCK) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENXIO") return undefined;
      throw error;
    }
  }
}
