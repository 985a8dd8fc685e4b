// What the BusyBox kind still names. Nothing calls it.
export interface PreparedCommand {
  text: string
  prelude: string
}
export type Situation = unknown

export async function prepareWindowsAsh(
  text: string,
  _: Situation,
  check: (text: string) => Promise<void>,
): Promise<PreparedCommand> {
  await check(text)
  return { text, prelude: '' }
}
