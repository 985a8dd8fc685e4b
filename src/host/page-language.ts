import { Signal } from '../base/signal.ts'
import { inPageTerms, type Language, type Terms, type Words } from '../shared/words.ts'

/** The language of the page that the user last used. DSH tells its plugins none, so our browser half reports it. */
export class PageLanguage {
  readonly changed = new Signal()
  current: Language = 'en'
  private terms: Terms = {}

  set(language: Language, terms: Terms = {}): void {
    this.terms = terms
    if (language === this.current) return
    this.current = language
    this.changed.emit()
  }

  /** A plain string reads the same in every language. */
  say(text: Words | string): string {
    return typeof text === 'string' ? text : inPageTerms(text[this.current], this.terms)
  }
}
