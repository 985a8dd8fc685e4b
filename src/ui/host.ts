// The parts of DSH's page that we call, and the guard that keeps our faults from stopping it.
import type { ComponentType } from 'react'
import { PACKAGE_NAME } from '../shared/names.ts'

export type Disposer = () => void

export interface SlotEntry {
  name: string
  /** In a list slot. */
  id?: string
  order?: number
  /** In a keyed slot, where the lowest priority shows. */
  key?: string
  priority?: number
  /** Gives the component a `t` prop for this namespace. */
  locale?: string
}

export interface RegisteredEntry {
  component: ComponentType<Record<string, unknown>>
  options: Omit<SlotEntry, 'name'>
  locale?: string
}

export interface PageContext {
  get(name: string): unknown
  effect(setUp: () => Disposer): unknown
  inject(names: string[], callback: (ctx: PageContext) => void): unknown
  on(event: string, listener: (...args: never[]) => void): Disposer
  slots: {
    inject(slot: string, setUp: () => Disposer): Disposer
    entries(slot: string): readonly RegisteredEntry[]
    subscribe(slot: string, listener: () => void): Disposer
    register<Props>(entry: SlotEntry, component: ComponentType<Props>): Disposer
  }
  locale: {
    register(namespace: string, dictionaries: Record<string, Record<string, string>>): Disposer
    bind(namespace: string): (key: string) => string
    subscribe(listener: () => void): Disposer
  }
}

/** DSH's page refuses to boot if any plugin throws while it loads. */
export function guarded<Result>(what: string, setUp: () => Result): Result | undefined {
  try {
    return setUp()
  } catch (error) {
    console.error(`${PACKAGE_NAME}: ${what} did not load`, error)
    return undefined
  }
}

/** Shows the component whenever the page has that slot. */
export function fillSlot<Props>(ctx: PageContext, entry: SlotEntry, component: ComponentType<Props>): Disposer {
  const register = (): Disposer => ctx.slots.register(entry, component)
  return ctx.slots.inject(entry.name, () => guarded(`the entry in ${entry.name}`, register) ?? (() => {}))
}

/** The user comes back to this page, or it has reached DSH again. Either way, what it knew may be out of date. */
export function whenPageResumes(ctx: PageContext, listener: () => void): void {
  ctx.on('connection/reset', listener)
  ctx.effect(() => {
    window.addEventListener('focus', listener)
    return () => window.removeEventListener('focus', listener)
  })
}

export function addStyles(ctx: PageContext, css: string): void {
  ctx.effect(() => {
    const style = Object.assign(document.createElement('style'), { textContent: css })
    style.dataset.plugin = PACKAGE_NAME
    document.head.append(style)
    return () => style.remove()
  })
}
