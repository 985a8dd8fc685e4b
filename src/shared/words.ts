export const LANGUAGES = ['en', 'zh'] as const
export type Language = (typeof LANGUAGES)[number]

/** Text for the user, in each of our languages. A `Reason` is one. */
export type Words = Record<Language, string>
