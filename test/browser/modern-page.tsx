// A stand-in for DSH 0.2's page, which cannot be installed: real cordis and React, and doubles of three services.
import { Context } from '@deepseek-ai/cordis'
import * as React from 'react'
import { createRoot } from 'react-dom/client'
import * as jsxRuntime from 'react/jsx-runtime'

const page = window as any
const root = createRoot(document.body.appendChild(document.createElement('main')))
const entries = new Set<any>()
const dictionaries: any = {}
const listeners = new Set<() => void>()
let snapshot: any
let toolProps: any

function draw() {
  const shown = [...entries].filter(({ name, key }) =>
    toolProps ? key === toolProps.toolName : name === 'settings.general.item',
  )
  root.render(
    shown.map(({ Component, locale }, index) => <Component key={index} t={translator(locale)} {...toolProps} />),
  )
}

function translator(namespace: string) {
  return (key: string, values: any) => dictionaries[namespace].en[key].replace(/\{(\w+)\}/g, (_, name) => values[name])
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
    inject: (_slot: string, register: () => unknown) => register(),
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
    const ctx: any = new Context()
    for (const [name, service] of Object.entries(services)) {
      await ctx.plugin({ name, apply: (owner: any) => void owner.provide(name, service) })
    }
    await ctx.plugin(factory((name: string) => ({ react: React, 'react/jsx-runtime': jsxRuntime })[name]))
    page.hasBooted = true
  },
}
