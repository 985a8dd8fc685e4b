/** The Windows registry. */
export interface Registry {
  /** The text values of a key such as `HKCU\SOFTWARE\GitForWindows`, by name; empty if it is missing. */
  values(key: string): Promise<Record<string, string>>
  /** One text value, unexpanded, at once and without a process. */
  text?(key: string, name: string): string | undefined
}
