import { inject as injectUntyped, injectable, Lifecycle, type DependencyContainer, type InjectionToken } from 'tsyringe'
import type { DisposerStack } from './disposers.ts'

export type ServiceClass<Service = object> = Extract<InjectionToken<Service>, new () => unknown>

declare const TYPE: unique symbol
/** A name that stands for a value of this type. A class is its own token. */
export type Named<Value> = string & { readonly [TYPE]?: Value }

type Constructor = abstract new (...args: never[]) => unknown

/** tsyringe's `inject`, but the compiler refuses a token whose type is not the parameter's. */
export function inject<Value>(
  token: { readonly [TYPE]?: Value } | (abstract new (...args: never[]) => Value),
): <Target extends Constructor, Index extends number>(
  target: Target & ([Value] extends [ConstructorParameters<Target>[Index]] ? unknown : 'the type of its token'),
  key: undefined,
  index: Index,
) => void {
  return injectUntyped(token as InjectionToken)
}

export const PLUGIN_CONTAINER: Named<DependencyContainer> = 'plugin container'

/** Every class that carries one of the two decorators below. Each container registers them all. */
export const LIFETIMES = new Map<ServiceClass, Lifecycle>()

/** One instance for as long as the plugin is loaded. */
export const perPlugin = lasting(Lifecycle.Singleton)
/** One instance for each agent. */
export const perAgent = lasting(Lifecycle.ContainerScoped)

/** Gives a service whose code is loaded at first use, so that DSH's start does not pay for it. */
export type OnDemand<Service> = () => Promise<Service>

/** The tokens that `onDemand` has made, with what loads each one's class. */
export const LOADERS = new Map<string, () => Promise<ServiceClass>>()

export function onDemand<Service extends object>(
  name: string,
  load: () => Promise<ServiceClass<Service>>,
): Named<OnDemand<Service>> {
  LOADERS.set(name, load)
  return name
}

/** Adds something to DSH or to one agent. Every step pushes what undoes it. */
export interface Feature {
  attach(steps: DisposerStack): void
}

function lasting(lifecycle: Lifecycle): (service: ServiceClass) => void {
  return (service) => {
    injectable()(service)
    LIFETIMES.set(service, lifecycle)
  }
}
