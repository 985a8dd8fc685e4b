import Schema from '@deepseek-ai/schemastery'
import { SETTING_KEYS } from './shared/settings.ts'

// The fields accept anything and have no defaults. DSH 0.1 refuses to start if a schema throws, and a default here
// would hide whether the user set a key. SettingsService checks the values.

/** The row's `config:`. DSH 0.2 lets the settings page edit volatile fields in place. */
export const Config: Schema = settingsSchema((field) => field.volatile?.() ?? field)

/** For DSH 0.1's settings service, which sends the browser `{}` for a volatile field. */
export const PlainConfig: Schema = settingsSchema((field) => field)

function settingsSchema(finish: (field: Schema) => Schema): Schema {
  return Schema.object(Object.fromEntries(SETTING_KEYS.map((key) => [key, finish(Schema.any())]))).loose()
}
