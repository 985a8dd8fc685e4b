import type { Shell } from '../../shared/shell.ts'
import type { Offer } from './offer.ts'

/** The shell that this agent's model is offered, if it is one of ours. It can appear in mid-conversation. */
export class ActiveShell {
  offer: Offer | undefined

  get shell(): Shell | undefined {
    return this.offer?.shell
  }

  use(offer: Offer): () => void {
    this.offer = offer
    return () => (this.offer = undefined)
  }
}
