import type { WaitEnding } from '../../shared/call-facts.ts'
import { usePage } from '../context.tsx'
import type { Outcome } from './outcome.ts'
import type { Wait } from './read-call.ts'

const en = {
  states: {
    'awaiting-approval': () => 'waiting for approval',
    running: () => 'running',
    stopping: () => 'stopping',
    unreachable: () => 'state unknown, DSH does not answer',
    exited: (code) => `exit code ${code}`,
    killed: (signal) => `killed by ${signal}`,
    'timed-out': () => 'timed out',
    stopped: () => 'stopped',
    interrupted: () => 'interrupted, outcome unknown',
    failed: () => 'failed',
  } as Record<Outcome['state'], (detail?: string) => string>,
  job: (id: string) => `background job ${id}`,
  call: { stopped: 'call cancelled', interrupted: 'call interrupted', failed: 'call failed' },
  noSandbox: 'no sandbox',
  unsandboxed: 'Ran outside the sandbox.',
  runsUnsandboxed: 'Runs outside the sandbox.',
  typeInto: 'Type into a job',
  waitForJob: 'Wait for a job',
  endOfInput: 'end of input',
  noNewline: 'The text did not end in a line break, so the program may be waiting for the rest of the line.',

  waitingFor: 'Waiting for',
  waitedFor: 'Waited for',
  anyOutput: 'Waiting for output',
  matched: 'matched',
  unmatched: 'no match',
  withPattern: {
    matched: 'It matched.',
    unmatched: 'Nothing matched.',
    timeout: 'Nothing matched before the wait ran out.',
    steered: 'Nothing had matched when you sent a message.',
    ended: 'The command ended before anything matched.',
    'given-up': 'The pattern could not be searched for, and was given up.',
    cancelled: 'The wait was cancelled.',
  } as Record<NonNullable<Wait['ending']>, string>,
  withoutPattern: {
    timeout: 'The command went on after the wait ran out.',
    steered: 'The wait ended because you sent a message.',
  } as Partial<Record<WaitEnding | 'unmatched', string>>,

  output: 'Output',
  latestOutput: 'Latest output',
  latestErrors: 'Latest error output',
  noOutput: 'No output',
  noNewOutput: 'No new output',
  noOutputYet: 'No output yet',
  outputNotKept: "This job's output is no longer kept.",
  onlyTheStart: 'This is what the job printed before it moved to the background. Its later output is no longer kept.',
  fileGone: 'The file with the full output no longer exists. Such files last only while DSH has the conversation open.',

  timeSoFar: 'Time so far',
  units: ['h', 'min', 's'],
  endJob: 'End job',
  endCommand: 'End command',
  notEnded: (cause: string) => `Could not end it (${cause}).`,
  inspect: 'Inspect',
}

const zh: typeof en = {
  states: {
    'awaiting-approval': () => '等待审批',
    running: () => '运行中',
    stopping: () => '正在停止',
    unreachable: () => '状态未知，DSH 没有响应',
    exited: (code) => `退出码 ${code}`,
    killed: (signal) => `被 ${signal} 终止`,
    'timed-out': () => '已超时',
    stopped: () => '已停止',
    interrupted: () => '已中断，结果未知',
    failed: () => '失败',
  },
  job: (id) => `后台任务 ${id}`,
  call: { stopped: '调用已取消', interrupted: '调用已中断', failed: '调用失败' },
  noSandbox: '无沙箱',
  unsandboxed: '在沙箱外运行。',
  runsUnsandboxed: '正在沙箱外运行。',
  typeInto: '向后台任务输入',
  waitForJob: '等待后台任务',
  endOfInput: '输入结束',
  noNewline: '输入的文字没有以换行结尾，程序可能还在等待这一行的其余部分。',

  waitingFor: '正在等待',
  waitedFor: '等待',
  anyOutput: '正在等待输出',
  matched: '已匹配',
  unmatched: '未匹配',
  withPattern: {
    matched: '已匹配。',
    unmatched: '没有匹配。',
    timeout: '等待时间已到，没有匹配。',
    steered: '你发送消息时还没有匹配。',
    ended: '命令在出现匹配之前就结束了。',
    'given-up': '无法完成对这个模式的查找，已放弃。',
    cancelled: '等待已取消。',
  },
  withoutPattern: {
    timeout: '等待时间已到，命令继续运行。',
    steered: '你发送了消息，等待因此结束。',
  },

  output: '输出',
  latestOutput: '最新输出',
  latestErrors: '最新错误输出',
  noOutput: '无输出',
  noNewOutput: '没有新输出',
  noOutputYet: '暂无输出',
  outputNotKept: '此任务的输出已不再保留。',
  onlyTheStart: '以上是任务转入后台之前的输出，之后的输出已不再保留。',
  fileGone: '保存完整输出的文件已不存在。这类文件只在 DSH 打开此会话期间保留。',

  timeSoFar: '已运行',
  units: ['小时', '分', '秒'],
  endJob: '结束任务',
  endCommand: '结束命令',
  notEnded: (cause) => `未能结束（${cause}）。`,
  inspect: '查看详情',
}

export type CardTexts = typeof en

export function useCardTexts(): CardTexts {
  return usePage().t('language') === 'zh' ? zh : en
}
