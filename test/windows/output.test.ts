import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { startDsh, USES_WINE, type Agent, type Dsh } from '../support/index.ts'

let dsh: Dsh
let agent: Agent

beforeAll(async () => {
  dsh = await startDsh({
    platform: 'windows',
    ...(USES_WINE && { codePage: 936 }),
    permissionMode: 'danger-full-access',
    config: { passEnv: ['my_secret'] },
    env: { PYTHONUNBUFFERED: undefined, MY_SECRET: '/a/b+c' },
  })
  agent = await dsh.createAgent()
})
afterAll(() => dsh?.stop())

const textOf = async (command: string) => (await agent.bash(command)).text

test('UTF-16 and CRLF read as plain lines, and a CR inside a line shows', async () => {
  expect(await textOf('echo 一; cmd /u /c echo 上海 ok; echo; cmd /u /c echo 二')).toBe('一\n上海 ok\n\n二\n')
  expect(await textOf(String.raw`cmd /c echo ann | while read -r name; do echo "$name: ok"; done`)).toMatch(
    /^ann␍: ok\n\[note: .*tr -d.*\]$/,
  )
})

test('the full-output file opens as it is named, from bash and from the file tools', async () => {
  const path = /full output: (.*)\]/.exec(await textOf(`printf 'line %s\\n' {1..9000}`))[1]
  expect(await textOf(`gawk 'END { print NR }' ${path}`)).toBe('9000\n')
  expect((await agent.call('read', { file_path: path, offset: 4000, limit: 1 })).text).toContain('line 4000')
})

test("a native program gets git's editor as it was set", async () => {
  expect(await textOf(`[[ $(node -p process.env.GIT_EDITOR) == "$GIT_EDITOR" ]] && echo same`)).toBe('same\n')
})

test('a passed secret that looks like a path reaches a native program as it is', async () => {
  expect(await textOf('node -p process.env.MY_SECRET')).toBe('/a/b+c\n')
})

test("Python's output appears as it is printed", async () => {
  const command = `python -c "import time; print('serving'); time.sleep(600)"`
  const { jobId } = (await agent.bash(command, { run_in_background: true })).value
  await expect.poll(async () => (await agent.call('job_output', { job_id: jobId })).text).toMatch(/^serving\n/)
  await agent.call('job_kill', { job_id: jobId })
})

test('a Python script with little output runs to its end before head', async () => {
  const script = "import time; print(1); print(2); time.sleep(0.5); print(3); open('ended', 'w').write('yes')"
  expect(await textOf(`head() { read -r line; echo 1; }; python -c "${script}" 2>&1 | head; cat ended`)).toBe('1\nyes')
})

test('a loop over what Python prints is told of its carriage returns', async () => {
  const loop = (filter: string) =>
    textOf(`for w in $(python -c "print('a'); print('b')"${filter}); do [ $w = a ] && echo same; done; true`)
  expect(await loop('')).toMatch(/^\(no output\)\n\[note: .*tr -d/)
  expect(await loop(String.raw` | gawk '{ sub(/\r/, ""); print }'`)).toBe('same\n')
})

describe.runIf(USES_WINE)('under code page 936', () => {
  test('a cut character leaves its line as it is', async () => {
    expect(await textOf(String.raw`printf '标题：\xe5\n'`)).toBe('标题：\ufffd\n')
  })

  test('names that are also valid UTF-8 read right, and so does UTF-8', async () => {
    const names = ['图片', '系统', '学习', '状态']
    for (const name of names) mkdirSync(join(dsh.workspace, 'names', name), { recursive: true })
    const lines = (await textOf(`cd names; cmd /c dir /b; printf '%s\\n' café 25°C Привет`)).trim().split('\n')
    expect(lines.toSorted()).toEqual([...names, 'café', '25°C', 'Привет'].toSorted())
  })

  test('a GBK file that is printed gets a note whose advice works, and what a Windows program prints gets none', async () => {
    writeFileSync(join(dsh.workspace, 'gbk.txt'), Buffer.from('bfe2b4e6b2bbd7e30d0a', 'hex'))
    expect(await textOf('cat gbk.txt')).toMatch(/^库存不足\n\[note: .*`iconv -f cp936 -t utf-8 .*\]$/)
    expect(await textOf('iconv -f cp936 -t utf-8 gbk.txt | gawk /库存/')).toBe('库存不足\n')
    expect(await textOf('cmd /c echo 库存不足 | cat')).toBe('库存不足\n')
  })

  testPython(':')
})

/** `separator` is that of a list of folders in the shell. */
function testPython(separator: string) {
  test.each(['', 'PYTHONPATH=src '])('%sPython reads its child, and prints UTF-8 itself', async (prefix) => {
    writeFileSync(
      join(dsh.workspace, 'parent.py'),
      `import subprocess, sys
child = [sys.executable, '-c', 'print("成功")']
print(subprocess.run(child, capture_output=True, text=True).stdout == '成功\\n')
print(subprocess.run(child, capture_output=True, encoding='utf-8').stdout == '成功\\n')
subprocess.run([sys.executable, '-c', 'print("✅")'])
print('★✅', open(__file__).encoding, any('shell-switch' in each for each in sys.path))`,
    )
    expect(await textOf(`${prefix}python parent.py`)).toBe('True\nTrue\n✅\n★✅ cp936 False\n')
  })

  test.each(['PYTHONPATH=a:.:$PWD/库', 'env PYTHONPATH=a:库', 'export PYTHONPATH="库${PYTHONPATH:+:$PYTHONPATH}";'])(
    '%s gives Python each folder',
    async (start) => {
      mkdirSync(join(dsh.workspace, '库'), { recursive: true })
      writeFileSync(join(dsh.workspace, '库', 'stock.py'), 'print("found")')
      expect(await textOf(`${start} python -c 'import stock'; rg -l found 库 -g '*.py'`)).toBe('found\n库/stock.py\n')
    },
  )

  test("a project's own sitecustomize still runs, and `python -` ends at once", async () => {
    mkdirSync(join(dsh.workspace, 'custom'), { recursive: true })
    writeFileSync(join(dsh.workspace, 'custom', 'sitecustomize.py'), 'print("own")')
    expect(await textOf(`PYTHONPATH="$PYTHONPATH${separator}$PWD/custom" python -c pass`)).toBe('own\n')
    const { value, text } = await agent.bash('python -')
    expect([value.exitCode, text.includes('Traceback')]).toEqual([0, false])
  })
}

// Last, since it restarts DSH.
if (process.env.DSH_TEST_BUSYBOX && USES_WINE) testSandbox(process.env.DSH_TEST_BUSYBOX)

function testSandbox(busybox: string) {
  describe('BusyBox in the sandbox', () => {
    beforeAll(async () => {
      await dsh.restart({ config: { busyboxPath: dsh.machine.path(busybox) }, permissionMode: 'workspace-write' })
      agent = await dsh.createAgent()
    })

    testPython(';')

    test('a GBK file that is printed gets a note whose advice works', async () => {
      expect(await textOf('head gbk.txt')).toMatch(/^库存不足\n\[note: .*`iconv -f cp936 -t utf-8 .*\]$/)
      expect(await textOf('iconv -f cp936 -t utf-8 gbk.txt | grep 库存')).toBe('库存不足\n')
      await textOf('iconv -f cp936 -t utf-8 gbk.txt | sed s/不/充/ | iconv -f utf-8 -t cp936 >new.txt')
      expect(readFileSync(join(dsh.workspace, 'new.txt'), 'hex')).toBe('bfe2b4e6b3e4d7e30d0a')
    })

    test('an MSYS program that cannot start gets a note, also behind a pipe', async () => {
      const text = await textOf(`'C:/Program Files/Git/usr/bin/bash.exe' --version 2>&1 | tail -3`)
      expect(text).toMatch(/signal pipe[^]*\[note: this is the sandbox.*Do not skip the hook/)
    })

    test('a server left with & gets a note', async () => {
      expect(await textOf(`node -e 'setInterval(() => {}, 1000)' >log 2>&1 &`)).toMatch(
        /\[note: .*run_in_background\]$/,
      )
    })

    test('git is given an editor that starts no process', async () => {
      writeFileSync(join(dsh.workspace, 'git.cmd'), '@echo [%GIT_EDITOR%] %GIT_CONFIG_PARAMETERS%\r\n')
      expect(await textOf('./git.cmd')).toBe("[] 'core.quotepath=false' 'core.editor=:'\n")
      expect(await textOf('export GIT_EDITOR=true; ./git.cmd')).toMatch(/^\[:\] /)
    })
  })
}

test.runIf(USES_WINE)(
  'a DSH that starts in System32, as from an elevated prompt, still knows the code page',
  async () => {
    await using elevated = await startDsh({ platform: 'windows', codePage: 936, permissionMode: 'danger-full-access' })
    await elevated.unloadPlugin()
    await elevated.evaluate(() => process.chdir('C:\\windows\\system32'))
    await elevated.loadPlugin()
    expect((await (await elevated.createAgent()).bash('cmd /c echo 库存不足')).text).toBe('库存不足\n')
  },
)
