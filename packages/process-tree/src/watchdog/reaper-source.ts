/**
 * The build puts reaper.ts here, bundled into one script. It is held in memory because our files may have been
 * bundled, moved or replaced by the time that it is needed.
 */
export const REAPER_SOURCE: string = "";
