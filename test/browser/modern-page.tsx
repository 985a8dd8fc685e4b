// A stand-in for DSH 0.2's page, which cannot be installed: real cordis and React, and doubles of three services.
import { Context } from '@deepseek-ai/cordis'
import * as React from 'react'
import { createRoot } from 'react-dom/client'
import * as jsxRuntime from 'react/jsx-runtime'

const IN_GROUP = 'settings.general.group.permissions.item'
const page = window as any
const root = createRoot(document.body.appendChild(document.createElement('main')))
const entries = new Set<any>()
const dictionaries: any = { 'settings.permission': { en: {} } }
const listeners = new Set<() => void>()
let snapshot: any
let toolProps: any

function draw() {
  const shown = [...entries].filter(({ name, key }) =>
    toolProps ? (toolProps.slot ? name === toolProps.slot : key === toolProps.toolName) : name.startsWith('settings.'),
  )
  root.render(
    shown.map(({ Component, locale, name }) => (
      <div key={name} data-slot={name}>
        <Component t={translator(locale)} {...toolProps} />
      </div>
    )),
  )
}

function translator(namespace: string) {
  return (key: string, values: any) =>
    (dictionaries[namespace].en[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name])
}

const form = {
  getSnapshot: () => snapshot,
  subscribe(listener: () => void) {
    listeners.add(listener)
    return () => listeners.delete(listener)
  },
  async set(key: string, value: unknown) {
    const isAccepted = await page.hostWrite(key, value)
    snapshot = await page.hostSnapshot()
    listeners.forEach((listener) => listener())
    return isAccepted
  },
}

const services = {
  configForms: { get: (id: string) => (id === 'shell-switch' ? form : undefined) },
  locale: {
    bind: translator,
    subscribe: () => () => {},
    register(namespace: string, dictionary: object) {
      dictionaries[namespace] = dictionary
      return () => delete dictionaries[namespace]
    },
  },
  slots: {
    inject: (slot: string, register: () => unknown) => (slot !== IN_GROUP || page.hasGroups ? register() : () => {}),
    entries: (slot: string) => [...entries].filter(({ name }) => name === slot).map((options) => ({ options })),
    subscribe: () => () => {},
    register(options: any, Component: unknown) {
      if (options.name === page.brokenSlot) throw new Error('this slot has changed')
      const entry = { ...options, Component }
      entries.add(entry)
      draw()
      return () => void (entries.delete(entry), draw())
    },
  },
}

page.showToolCall = (props: object) => void ((toolProps = props), draw())

page.__ModuleLoader__ = {
  async load({ factory }: any) {
    snapshot = await page.hostSnapshot()
    Object.assign(dictionaries['settings.permission'].en, page.modeNames)
    const ctx: any = new Context()
    for (const [name, service] of Object.entries(services)) {
      await ctx.plugin({ name, apply: (owner: any) => void owner.provide(name, service) })
    }
    await ctx.plugin(factory((name: string) => ({ react: React, 'react/jsx-runtime': jsxRuntime })[name]))
    page.hasBooted = true
  },
}
