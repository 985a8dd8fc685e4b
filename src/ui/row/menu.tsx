import type { KeyboardEvent, ReactNode } from 'react'
import { Chevron } from '../chevron.tsx'
import { usePage } from '../context.tsx'
import type { ControlProps } from './field.tsx'

export interface Choice<Value> {
  value: Value
  label: string
  disabled?: boolean
}

interface MenuProps<Value> extends Partial<ControlProps> {
  'aria-label'?: string
  value: string | undefined
  choices: Choice<Value>[]
  onChoose(value: Value): void
}

const NOTHING_CHOSEN = '?'

/** A native select, which keyboards and screen readers already know, dressed as DSH's menus. */
export function Menu<Value extends string>({ value, choices, onChoose, ...control }: MenuProps<Value>): ReactNode {
  const { t } = usePage()
  const isListed = choices.some((choice) => choice.value === value)
  return (
    <span className="ssw-menu">
      <select
        {...control}
        value={isListed ? value : NOTHING_CHOSEN}
        onChange={(event) => onChoose(event.target.value as Value)}
        onKeyDown={keepEscapeInList}
      >
        {!isListed && (
          <option value={NOTHING_CHOSEN} disabled hidden>
            {t('choose')}
          </option>
        )}
        {choices.map(({ label, ...option }) => (
          <option key={option.value} {...option}>
            {label}
          </option>
        ))}
      </select>
      <Chevron />
    </span>
  )
}

/** DSH would close the whole settings dialog. */
function keepEscapeInList(event: KeyboardEvent): void {
  if (event.key === 'Escape' && event.target instanceof HTMLOptionElement) event.stopPropagation()
}
