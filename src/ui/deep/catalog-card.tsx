import type { ReactNode } from 'react'
import { SKIP_REASONS } from '../../shared/deep.ts'
import { Chevron } from '../chevron.tsx'
import { languageOf, type TextKey, type Translate } from './locales.ts'

type Fields = Record<string, unknown>

/** One call of the catalogue: what was asked for, and what was found or loaded. Nothing in `block` is trusted. */
export function CatalogCard({ block, t }: { block?: unknown; t: Translate }): ReactNode {
  const { kind, call, content, isError } = fields(block)
  const isSettled = kind === 'tool-result'
  const args = parsed(fields(isSettled ? call : block).argsRaw)
  const action =
    (['load', 'skills'] as const).find((name) => name === text(args.action).trim().toLowerCase()) ?? 'search'
  const asked = action === 'load' ? [args.names].flat().map(text).join(', ') : text(args.query) || t('all')

  const output = listOf(content).map((part) => text(part.text))
  const { tools, skills, schemas, skipped, total } = parsed(output[0])
  const found = listOf(tools ?? skills ?? schemas)
  const isAnswer = !isError && (tools ?? skills ?? schemas) !== undefined
  const count = typeof total === 'number' ? total : found.length
  const reasonOf = ({ reason }: Fields): string =>
    Object.values(SKIP_REASONS).find(({ en }) => en === reason)?.[languageOf(t)] ?? text(reason)

  return (
    <details className="ssw-card">
      <summary>
        <Chevron />
        <span className="ssw-card-tool">{t(action)}</span>
        <span className="ssw-card-description">{asked}</span>
        {(isAnswer || isError === true) && (
          <span className="ssw-card-outcome" data-failed={!isAnswer}>
            {t(isAnswer ? (action === 'load' ? 'loaded' : 'found') : 'error', { count })}
          </span>
        )}
      </summary>
      {isSettled && (
        <ul className="ssw-card-body ssw-deep-list">
          {found.map((entry, index) => (
            <Entry key={index} name={entry.name} tag={tagOf(entry)} detail={text(entry.description)} t={t} />
          ))}
          {listOf(skipped).map((entry, index) => (
            <Entry key={index} name={entry.name} tag="skipped" detail={reasonOf(entry)} t={t} />
          ))}
          {!isAnswer && <li>{output.join('\n')}</li>}
          {isAnswer && action !== 'load' && found.length === 0 && <li>{t('nothing')}</li>}
        </ul>
      )}
    </details>
  )
}

function Entry({ name, tag, detail, t }: { name: unknown; tag?: TextKey; detail: string; t: Translate }): ReactNode {
  return (
    <li>
      <code>{text(name)}</code>
      {tag && <span className={tag === 'off' || tag === 'skipped' ? 'ssw-deep-off' : undefined}>{t(tag)}</span>}
      <p title={detail}>{detail}</p>
    </li>
  )
}

function tagOf({ disabled, origin }: Fields): TextKey | undefined {
  if (disabled) return 'off'
  return origin === 'plugin' || origin === 'dsh' ? origin : undefined
}

function parsed(json: unknown): Fields {
  try {
    return fields(JSON.parse(text(json)))
  } catch {
    // An error's text, or arguments that are still arriving.
    return {}
  }
}

const fields = (value: unknown): Fields => (typeof value === 'object' && value !== null ? (value as Fields) : {})
const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fields) : [])
const text = (value: unknown): string => (typeof value === 'string' ? value : '')
