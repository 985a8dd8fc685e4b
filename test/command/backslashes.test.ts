import { expect, test } from 'vitest'
import { fitted } from './fitting.ts'

const situation = { exists: (path: string) => path === 'C:\\work\\my new app' }
const textOf = async (command: string) => (await fitted(command, 'cygwin', situation)).text
const lines = (text: TemplateStringsArray) => text.raw[0].trim().split('\n')

// `‹` marks a backslash that is kept, and `›` one that becomes a slash.
test.each(lines`
echo hi > C:‹proj‹out.txt 2>> logs‹err.txt
cd d:‹项目‹src‹ && cd C:‹ && cd ..‹..
cp C:‹a‹b.txt src‹c.txt; cp -r C:‹a C:‹b
tool --out=C:‹a -IC:‹inc /LOG:C:‹l @C:‹args C:/a‹b
C:›Tools›x.exe; .›build.bat; .venv›Scripts›python pkg‹__init__.py
source .venv‹Scripts‹activate; ls .‹.git ~›Desktop "a b"‹c
ls C:›src›*.ts .›*; cmd /c del C:‹src‹*.tmp
A=C:‹a b; export B=C:‹b; list=(C:‹a C:‹b); for d in C:‹a; do :; done; [[ -d C:‹a ]]
echo C:‹proj "$(cat C:‹a)"; grep x src‹a.py; reg query HKCU‹Software‹X
cat C:‹a\\b C:‹a/"b c"/$d
`)('%s', async (pattern) => {
  expect(await textOf(pattern.replace(/[‹›]/g, '\\'))).toBe(pattern.replaceAll('‹', '\\\\').replaceAll('›', '/'))
})

test('a share keeps both of its leading backslashes', async () => {
  expect(await textOf(String.raw`cat \\host\share\a`)).toBe(String.raw`cat \\\\host\\share\\a`)
})

test.each([
  ...lines`
cd 'C:\a' "C:\a" $'C:\\a' C:\\a\\b C:/Program\ Files/x a\ b # C:\a
echo a\nb Q:\ what; printf %s\n x\n; tr a\n b; x=a\b
grep a\.b x; grep \bword\b; sed s/a\nb/c.d/; find . -name a\.txt -exec x {} \;
\ls a\(1\).txt it\'s; git add src/\*.c v1\* $a\_b
case a in C:\a) ;; esac; [[ a =~ C:\a ]]; cat <<<C:\a
cd C:\a; if
`,
  'cat <<END\nC:\\a $(cat C:\\a)\nEND',
  'tool a\\\nb',
])('%j is left as it is', async (command) => {
  expect(await textOf(command)).toBe(command)
})

test.each([
  ...lines`
cd C:\Program Files\Git
rm -r C:\work\my new app
echo > C:\my new app\a.txt
cd C:\Program\ Files\Git
cp a C:\dir\ -v
cd C:\a\;ls
cat C:\a\$name
cat C:\a\"b c\"
mkdir C:\a\{b,c}
cd $HOME\Desktop
cd \Users\me
touch config\.env
rm build\*
`,
  'cd C:\\a\\\nls',
])('%j is refused', async (command) => {
  await expect(textOf(command)).rejects.toThrow(/nothing was run.* forward slashes/s)
})

test('literal code inside a command keeps its paths too', async () => {
  expect(await textOf(String.raw`eval 'cd C:\a'; env A=1 .\x.bat`)).toBe(String.raw`eval 'cd C:\\a'; env A=1 ./x.bat`)
  expect(await textOf('echo `cat C:\\a`')).toBe('echo `cat C:\\\\\\\\a`')
})
