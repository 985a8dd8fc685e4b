import { Signal } from '../base/signal.ts'
import type { Language, Words } from '../shared/words.ts'

/** The language of the page that the user last used. DSH tells its plugins none, so our browser half reports it. */
export class PageLanguage {
  readonly changed = new Signal()
  private language: Language = 'en'

  set(language: Language): void {
    if (language === this.language) return
    this.language = language
    this.changed.emit()
  }

  /** A plain string reads the same in every language. */
  say(text: Words | string): string {
    return typeof text === 'string' ? text : text[this.language]
  }
}
