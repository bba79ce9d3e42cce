import {
  acquireLock,
  type Lock,
  LockHeldError,
  lockHolder,
  type Owner,
  withLock,
} from "@handrail/durable-file";
import type { Session } from "./session-writer.js";

// A session has two locks. A single write holds `<file>.lock` briefly, and others wait for it. A lease holds
// `<file>.lease.lock` for long, and others are refused at once.

/** Another writer has the session. */
export class SessionBusyError extends Error {
  override readonly name = "SessionBusyError";
  readonly code = "SESSION_BUSY";

  constructor(
    id: string,
    /** The process that has it, if known. */
    readonly owner: Owner | undefined,
    cause?: unknown,
  ) {
    const holder = owner ? `process ${owner.pid} on ${owner.host}` : "another process";
    super(`Session ${JSON.stringify(id)} is in use by ${holder}. Close it there, or fork it.`, { cause });
  }
}

/** Runs one write under the lock, unless the session is leased. */
export function whileUnleased<T>(session: Session, action: () => Promise<T>): Promise<T> {
  const writing = withLock(session.log.path, async () => {
    const holder = await lockHolder(leasePath(session));
    if (holder) throw new SessionBusyError(session.id, holder.owner);
    return action();
  });
  return asBusy(session, writing);
}

/** Whether the session's lease is held. */
export async function isLeased(session: Session): Promise<boolean> {
  return (await lockHolder(leasePath(session))) !== null;
}

/** Whether a record may be on its way into the session's file. */
export async function mayBeWriting(session: Session): Promise<boolean> {
  return (await lockHolder(session.log.path)) !== null || isLeased(session);
}

/** A session's lease, as a lock. */
interface LeaseLock extends Lock {
  /** Takes the lease again if its folder was deleted, and rejects if another process was first. */
  confirm(): Promise<void>;
}

/** Takes the lease between two single writes, so that none is under way or can start afterwards. */
export async function takeLease(session: Session): Promise<LeaseLock> {
  const acquire = (): Promise<Lock> => acquireLock(leasePath(session), { timeoutMs: 0 });
  const take = (): Promise<Lock> => asBusy(session, withLock(session.log.path, acquire));
  let lock = await take();
  return {
    release: () => lock.release(),
    async confirm() {
      if ((await lockHolder(leasePath(session)))?.owner?.pid === process.pid) return;
      await lock.release();
      lock = await take();
    },
  };
}

function leasePath(session: Session): string {
  return `${session.log.path}.lease`;
}

async function asBusy<T>(session: Session, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw error instanceof LockHeldError ? new SessionBusyError(session.id, error.owner, error) : error;
  }
}
