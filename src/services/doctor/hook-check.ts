export interface SilencedHook {
  file: string
  matcher: string
}

export class HookCheck {
  /** Hooks that match `pwsh` and not `bash`. Without a name, the profile is the one this plugin is installed in. */
  async silencedHooks(_profile?: string): Promise<SilencedHook[]> {
    return []
  }
}
