const en = {
  language: 'en',
  mode: 'Deep mode',
  disabled: '{count} disabled: {names}',
  reset: 'Reset tools',
  explanation: 'Enables disabled tools again and unloads plugin tools, in this conversation. Jobs keep running.',
  done: 'Tools were reset',
  failed: 'Could not reset:',
  status: 'Show status',
  'status.deep': 'The mode and the tools of this conversation',
  'status.shell': 'The shell of this conversation, and why it has that one',

  search: 'Search tools',
  skills: 'Search skills',
  load: 'Load tools',
  all: 'All',
  found: '{count} found',
  loaded: '{count} loaded',
  error: 'Failed',
  nothing: 'Nothing matches.',
  plugin: 'Plugin',
  dsh: 'DSH',
  off: 'Disabled',
  skipped: 'Not loaded',
}

const zh: typeof en = {
  language: 'zh',
  mode: '深度模式',
  disabled: '已停用 {count} 个：{names}',
  reset: '重置工具',
  explanation: '在本会话中重新启用被停用的工具，并卸载已加载的插件工具。后台任务不受影响。',
  done: '工具已重置',
  failed: '重置失败：',
  status: '查看状态',
  'status.deep': '本会话的模式和工具',
  'status.shell': '本会话使用的 shell 及其原因',

  search: '搜索工具',
  skills: '搜索技能',
  load: '加载工具',
  all: '全部',
  found: '找到 {count} 个',
  loaded: '已加载 {count} 个',
  error: '失败',
  nothing: '没有匹配项。',
  plugin: '插件',
  dsh: 'DSH',
  off: '已停用',
  skipped: '未加载',
}

export type TextKey = keyof typeof en
export type Translate = (key: TextKey, values?: Record<string, string | number>) => string
export const DICTIONARIES = { en, zh }

export function languageOf(t: Translate): keyof typeof DICTIONARIES {
  return t('language') === 'zh' ? 'zh' : 'en'
}
