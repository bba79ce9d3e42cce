const tasks: (() => unknown)[] = [];

/** Registers work for the next {@link cleanUp}. The suite calls that after each test file. */
export function onCleanUp(task: () => unknown): void {
  tasks.push(task);
}

/** Runs the registered work, newest first, so that a program ends before its folder goes. */
export async function cleanUp(): Promise<void> {
  for (const task of tasks.splice(0).reverse()) await task();
}
