import { usePage } from '../context.tsx'

const en = {
  chip: (label: string) => `Shell: ${label}`,
  panel: "This conversation's shell",
  choose: 'Choose a shell',
  asInSettings: 'As in Settings',
  sandbox: { on: 'sandboxed', off: 'no sandbox', 'on-approval': 'needs approval' },
  lastRan: (shell: string) => `The last command ran in ${shell}.`,
}

const zh: typeof en = {
  chip: (label) => `Shell：${label}`,
  panel: '此会话的 shell',
  choose: '选择 shell',
  asInSettings: '跟随设置',
  sandbox: { on: '沙箱内', off: '无沙箱', 'on-approval': '需审批' },
  lastRan: (shell) => `上一条命令由 ${shell} 运行。`,
}

export function useChipTexts(): typeof en {
  return usePage().t('language') === 'zh' ? zh : en
}
