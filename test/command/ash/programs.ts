// Programs made from a seed, over every construct that is translated.
import * as fc from 'fast-check'

type Text = fc.Arbitrary<string>

/** Space-separated choices. `§` stands for the dollar sign of a `${`, and `·` for a space. */
const words = (text: string): Text => fc.constantFrom(...text.trim().split(/\s+/).map(spelt))
const spelt = (text: string) => text.replaceAll('§', '$').replaceAll('·', ' ').replaceAll('¶', '\n')
/** Each `%name%` of a line is filled in from `PARTS`. */
const shapes = (text: string): Text =>
  fc.constantFrom(...text.trim().split('\n')).chain((line) => filled(spelt(line.trim())))

function filled(shape: string): Text {
  const pieces = shape.split(/%([a-z]{3,})%/)
  return fc
    .tuple(...pieces.map((piece, index) => (index % 2 ? PARTS[piece] : fc.constant(piece))))
    .map((all) => all.join(''))
}
const joined = (part: Text, maxLength: number) => fc.array(part, { minLength: 1, maxLength }).map((all) => all.join(''))

const PARTS: Record<string, Text> = {
  var: words('a b c'),
  int: words('i n'),
  array: words('p q'),
  index: words('0 1 2 5 -1 i $n i+1 n*n'),
  key: words(String.raw`0 a 中·文 "$a" x$b 'a]*' Z.$i`),
  value: words(
    String.raw`abc 'a·b' '' '*' 'a*' 一个 '中文·text，好' A.b-C 12 -n '!' "it's" 'x/y.tar.gz' $'l1\nl2\n' '·pad·' 😀x '(' 'a\b' '$HOME' = "$(seq·-s·一a·70)"`,
  ),
  number: words('0 1 2 3 -1 -2 7'),
  operand: words('i n i n 0 1 2 5 $i "$n" §{#a} 010 $?'),
  sign: words('+ - * < > <= == != && || & ,'),
  glob: joined(
    words(String.raw`a b * * ? ? [a-c] [!a] [^0-9] . 一 文 [一中] [[:alpha:]] [[:digit:]] "*" \? "$b" '·' x`),
    3,
  ),
  regex: joined(
    words(String.raw`a b . .* .+ [a-z]+ [^a] [0-9]* (a|一) (.) \. "." "$b" 文? [一中] [[:space:]] .{2} \· x`),
    3,
  ),
  brace: joined(
    words(String.raw`{ { } } , , .. a 1 3 03 {a,b} {1..3} {,x} {c..a} {0..10..5} "q·{r,s}" \, $i §{n} 中 {x,{y,z}}`),
    5,
  ),
  escape: joined(words(String.raw`a \n \t \u4e00 \u41 \x41 \\ \101 \0101 \U0001F600 \" 好`), 3),
  format: words(String.raw`%s '%s\n' '[%5s]' '%s-%s' '\u4e00%s' '%.0s='`),
  comparison: words('-eq -ne -lt -le -gt -ge'),
  anchor: words('/ // // /# /%'),
  trim: words('# ## % %%'),
  change: words('^ ^^ , ,,'),
  option: fc.constantFrom('', '', '', 'set -e; ', 'set -u; set -eo pipefail; '),
  join: words('; ; ¶ ¶ && ||'),
}
PARTS.sum = shapes(`
  %operand%
  %operand% %sign% %operand%
  (%operand% %sign% %operand%) %sign% %operand%
  %int%++
  --%int%
  %int% += %operand%
  %int% = %operand% %sign% %operand%
  n ? i / n : %operand%
  i != 0 && n % i`)
PARTS.expansion = shapes(`
  $%var%
  §{%var%%change%}
  §{%var%: %number%}
  §{%var%:%int%:2}
  §{%var%:1:§{#%var%}}
  §{#%var%}
  §{%var%%trim%%glob%}
  §{%var%%anchor%%glob%/_}
  §{%var%%anchor%%glob%/持文}
  §{%var%%anchor%%glob%/"$c"}
  §{none:-§{%var%%change%}}
  §{!name}
  §{*:2}
  §{@:2}
  §{@: -2:%int%}
  §{%array%[@]}
  §{%array%[*]}
  §{!%array%[@]}
  §{#%array%[@]}
  §{%array%[@]: %number%:2}
  §{%array%[%index%]-none}
  §{%array%[1]%trim%%glob%}
  §{m[k%key%]-none}
  §{#m[@]}
  $(( %sum% ))
  $(<file)
  $?`)
PARTS.word = shapes(`
  %value%
  $%var%
  %expansion%
  "%expansion%"
  "<%expansion%>"`)
PARTS.test = shapes(`
  %word% == %glob%
  $%var% != %glob%
  $%var% = $%var%
  $%var% == "$%var%"
  $%var% =~ %regex%
  $%var% =~ ^%regex%$
  $%var% =~ $regex
  $%var% < $%var%
  %operand% %comparison% %operand%
  -n %word%
  -z $%var%
  $%var%
  -f $%var%
  -e file
  -v %var%
  file -nt none`)
PARTS.condition = shapes(`
  [[ %test% ]]
  [[ %test% ]]
  [[ ! %test% ]]
  [[ %test% && %test% ]]
  [[ %test% || ! ( %test% &&¶ %test% ) ]]
  (( %sum% ))`)
PARTS.simple = shapes(String.raw`
  printf '[%s]' %word% %word%; echo
  printf '[%s]' "%expansion%"; echo
  printf '[%s]' %brace%; echo
  mkdir -p d/{a,中}{1..2}
  %condition%
  %condition%; echo $?
  %condition% && echo yes || echo no
  [[ $%var% =~ (%regex%)(.*) ]] && printf '[%s]' "§{BASH_REMATCH[0]}" "§{BASH_REMATCH[1]}"
  %var%=%word%
  %var%+=%word%
  cat <<< %word%
  read -r %var% %var% <<< "$%var%"
  IFS=. read -r %var% rest <<< %word%
  both |& cat
  both &>> log
  printf %s $'%escape%' | od -An -tx1
  echo -e '%escape%' | od -An -tx1
  printf -v %var% %format% "$%var%"
  declare %var%=%word%
  declare -x %var%="$%var%"
  pushd sub >/dev/null; echo *; popd >/dev/null
  popd
  source lib.sh %value%
  source none
  source none || source lib.sh
  eval "$code"
  echo $i $n $((SECONDS < 100)) §{UID:+uid} §{OSTYPE:+os}
  case %word% in %glob%) echo first ;; %glob% | %glob%) echo second ;; esac
  unset %var%
  %array%=(%word% %word% %brace%)
  %array%+=(%word%)
  %array%[%index%]=%word%
  %array%[%index%]+=%word%
  unset '%array%[%index%]'
  m[k%key%]=%word%
  (( count[k%key%]++ )); printf '%s\n' "§{!count[@]}" "§{count[@]}" | LC_ALL=C sort
  read -ra %array% <<< %word%
  mapfile -t %array% <<< %word%
  false
  set -e
  set -u
  set -o pipefail`)
PARTS.list = shapes(`
  %simple%
  %simple% %join% %simple%`)
PARTS.statement = shapes(`
  %list%
  %list%
  %list%
  if %condition%; then %list%; else %list%; fi
  for (( k = 0; k < 2; k++ )); do %list%; done
  for w in %brace%; do echo "$w"; done
  for w in "§{%array%[@]}"; do %list%; done
  g() { local -a q=(%value%); %list%; echo "§{q[@]}"; }; g
  while read -r line; do echo "$line"; %condition%; done <<< %word%
  f() { local -r own=%word%; %list%; }; f x y; echo $?
  ( %list% ) >> out; echo $LINENO
  { %list%; } | cat
  { while read -r line; do echo "$line"; %list%; done < <(echo %word%); } >> out; echo next
  got=$(%list%); echo "$got"`)

const PROGRAM = filled(
  spelt(
    [
      `a=%value% b=%value% c=%value% i=%number% n=%number% name=%var% regex='^[a-z一].' code='echo {x,y}$i'; set -- p 'q r' s`,
      `p=(%value% %value% %value%) q=(); declare -A m=([ka]=%value%) count=()`,
      `both() { echo out; echo err >&2; }; mkdir sub; echo '(( n++ )); [[ $1 ]] && c+=$1' >lib.sh`,
      '%option%%statement%¶%statement%¶%statement%',
      `printf '[%s]' "§{a-}" "§{b-}" "§{c-}" $i $n "§{!p[@]}" "§{p[@]}" "§{q[@]}"`,
    ].join('¶'),
  ),
)

export const samplePrograms = async (numRuns: number, seed: number) =>
  fc.sample(PROGRAM, { seed, numRuns, unbiased: true })
