/** Why something was or was not done: a stable code for programs, and a sentence in each of our languages. */
export interface Reason {
  code: string
  en: string
  zh: string
}
