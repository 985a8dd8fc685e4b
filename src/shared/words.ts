export const LANGUAGES = ['en', 'zh'] as const
export type Language = (typeof LANGUAGES)[number]

/** Text for the user, in each of our languages. A `Reason` is one. */
export type Words = Record<Language, string>

/** As DSH's English page has them, and as all of our text does. */
export const MODE_NAMES: Record<string, string> = {
  'read-only': 'Read Only',
  'workspace-write': 'Workspace Write',
  'danger-full-access': 'Full access',
}

/** What the page calls the things that our text names in English: DSH 0.2's modes, and our own controls. */
export type Terms = Record<string, string>

const TERM = /(?<![\w\\/.-])(?:Read Only|Workspace Write|Full access|bashPath|busyboxPath)(?![\w\\/])/g

export function inPageTerms(text: string, terms: Terms): string {
  return text.replace(TERM, (name) => terms[name] ?? name)
}
