const en = {
  mode: 'Deep mode',
  reset: 'Reset tools',
  explanation: 'Enables disabled tools again and unloads plugin tools, in this conversation. Jobs keep running.',
  done: 'Tools were reset',
  failed: 'Could not reset:',
}

const zh: typeof en = {
  mode: '深度模式',
  reset: '重置工具',
  explanation: '在本会话中重新启用被停用的工具，并卸载已加载的插件工具。后台任务不受影响。',
  done: '工具已重置',
  failed: '重置失败：',
}

export type TextKey = keyof typeof en
export const DICTIONARIES = { en, zh }
