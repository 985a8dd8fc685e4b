import type { ReactNode } from 'react'
import type { SettingKey } from '../../shared/settings.ts'
import { usePage } from '../context.tsx'

export type Tone = 'plain' | 'success' | 'warning' | 'error'

export interface Message {
  tone: Tone
  text: string
}

/** A line of small print. It is there while empty too, because screen readers announce only changes to it. */
export function Note({ tone, id, children }: { tone?: Tone; id?: string; children?: ReactNode }): ReactNode {
  return (
    <p className="ssw-note" id={id} data-tone={tone} aria-live="polite">
      {children}
    </p>
  )
}

export function SaveFailure({ of }: { of: SettingKey }): ReactNode {
  const { t, unsaved } = usePage()
  const cause = unsaved[of]
  return (
    <Note tone="error">{cause !== undefined && (cause ? t('saveFailedBecause', { cause }) : t('saveFailed'))}</Note>
  )
}
