import { useId, type ReactNode } from 'react'
import type { SettingKey } from '../../shared/settings.ts'
import { usePage } from '../context.tsx'
import { Note, SaveFailure } from './note.tsx'

/** What ties a control to its label and its help. */
export interface ControlProps {
  id: string
  disabled: boolean
  'aria-describedby': string
  'aria-invalid': boolean
}

interface FieldProps {
  setting: SettingKey
  label: string
  help: string
  error?: string
  children(control: ControlProps): ReactNode
}

/** One setting, laid out as DSH's own: words on the left, the control on the right. */
export function Field({ setting, label, help, error, children }: FieldProps): ReactNode {
  const { access } = usePage()
  const id = useId()
  return (
    <div>
      <div className="ssw-field">
        <div className="ssw-words">
          <Label setting={setting} htmlFor={id} text={label} />
          <p id={`${id}help`}>{help}</p>
        </div>
        {children({
          id,
          disabled: access !== 'editable',
          'aria-describedby': `${id}help ${id}error`,
          'aria-invalid': error !== undefined,
        })}
      </div>
      <Note tone="error" id={`${id}error`}>
        {error}
      </Note>
      <SaveFailure of={setting} />
    </div>
  )
}

/** A setting's name, and where its value comes from. */
export function Label({ setting, htmlFor, text }: { setting: SettingKey; htmlFor: string; text: string }): ReactNode {
  const page = usePage()
  return (
    <div className="ssw-label">
      <label htmlFor={htmlFor}>{text}</label>{' '}
      {page.status && <span className="ssw-origin">{page.t(`origin.${page.origins[setting] ?? 'default'}`)}</span>}
    </div>
  )
}
