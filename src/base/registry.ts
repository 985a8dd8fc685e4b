/** The Windows registry. */
export interface Registry {
  /** The text values of these names in a key such as `HKCU\SOFTWARE\GitForWindows`, unexpanded. A missing one is left out. */
  values(key: string, names: readonly string[]): Promise<Record<string, string>>
}
