import type { Words } from './words.ts'

export const CATALOG_TOOL = 'deep_ptc_tools'
export const DEEP_COMMAND = 'deep'
/** Only a conversation in deep mode has this command. */
export const RESET_COMMAND = 'deep-ptc-reset-tools'

/** Why the catalogue did not load a tool. Its result holds the English. */
export const SKIP_REASONS = {
  unknown: { en: 'unknown tool', zh: '没有这个工具' },
  disabled: { en: 'disabled in this conversation because it failed', zh: '因失败已在本会话中停用' },
  noRoom: { en: 'no room left in this call: load it in another', zh: '本次调用放不下，需要另行加载' },
  tooLarge: {
    en: 'too large to return: see its declaration in your next prompt',
    zh: '太大，无法返回；它的声明会出现在下一次提示词中',
  },
} satisfies Record<string, Words>

/** Why a failure is held against a tool. Each follows the tool's name. */
export const CAUSES = {
  broken: { en: 'its code or installation is broken', zh: '自身代码或安装已损坏' },
  software: { en: 'lacks a module, a program or a library', zh: '缺少模块、程序或库' },
  key: { en: 'lacks a working key or sign-in', zh: '缺少可用的密钥或登录' },
  outage: { en: 'gets no answer from its service', zh: '所用的服务没有正常响应' },
  timeout: { en: 'timed out', zh: '超时' },
  result: { en: 'returned a value that breaks its own schema', zh: '返回值不符合它自己的 schema' },
  same: { en: 'fails the same way whatever the input', zh: '无论输入什么都以同样的方式失败' },
} satisfies Record<string, Words>

export type Cause = keyof typeof CAUSES

export interface DisabledTool {
  tool: string
  /** Unknown for a tool that the first release disabled. */
  cause?: Cause
}

export function describeDisabled({ tool, cause }: DisabledTool): Words {
  if (!cause) return { en: tool, zh: tool }
  return { en: `${tool} (${CAUSES[cause].en})`, zh: `${tool}（${CAUSES[cause].zh}）` }
}
