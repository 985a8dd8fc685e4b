/** Windows' files as one shell sees them. Paths come in absolute and normalized. */
export interface PathView {
  /** In either spelling. */
  home(): Promise<string>
  toWindows(posixPath: string, temp?: TempFolder): Promise<string>
  toPosix(windowsPath: string): Promise<string>
}

/** The temp folder that a confined command of one conversation gets. Asked only for a path in it. */
export type TempFolder = () => Promise<string>

/** The lines that a shell prints about its own paths. Rejects if it did not answer. */
export type ShellAnswer = () => Promise<string[]>
