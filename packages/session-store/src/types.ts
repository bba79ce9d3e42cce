/** A session as it is loaded. `meta` is `undefined` until one is stored. */
export interface Snapshot<Message, Meta> {
  messages: Message[];
  meta: Meta | undefined;
}

/** A session as it is saved. Without `meta`, the stored one stays. */
export interface SnapshotInput<Message, Meta> {
  messages: readonly Message[];
  meta?: Meta;
}

/** What a session picker needs. */
export interface SessionInfo<Meta> {
  id: string;
  meta: Meta | undefined;
  /** When the file last changed. */
  updatedAt: Date;
  /** The size of the file. */
  bytes: number;
}

/** The right to write one session. Calls take effect in order, and are on disk when they resolve. */
export interface SessionLease<Message, Meta> {
  /** Adds messages at the end. */
  append(messages: readonly Message[]): Promise<void>;
  /** Makes the session equal to `snapshot`, writing only what differs. */
  save(snapshot: SnapshotInput<Message, Meta>): Promise<void>;
  /** Replaces `meta` without reading or comparing the messages. */
  setMeta(meta: Meta): Promise<void>;
  /** Waits for the writes under way, then gives the lease up. */
  close(): Promise<void>;
}

/** Told of a problem that did not stop the call, in a sentence for the user. */
export type OnWarning = (message: string) => void;
