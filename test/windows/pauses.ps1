# For each text in commands.json, prints the seconds of the pause that it waits for, or -1 for a syntax error.
function Test-Awaited($node) {
  for (; $node; $node = $node.Parent) {
    $type = $node.GetType().Name
    if ($node.Background -or $type -eq 'FunctionDefinitionAst') { return $false }
    # The guard lets a pause inside a string's $( ) pass.
    if ($type -eq 'ExpandableStringExpressionAst') { return $false }
    $isRun = $node.Parent.InvocationOperator -eq 'Ampersand' -or "$($node.Parent.CommandElements)" -like '% *'
    if ($type -eq 'ScriptBlockExpressionAst' -and -not $isRun) { return $false }
  }
  $true
}

foreach ($text in Get-Content -Raw commands.json | ConvertFrom-Json) {
  $errors = $null
  $tree = [System.Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
  $isPause = { $args[0].GetType().Name -eq 'CommandAst' -and $args[0].GetCommandName() -match '^(start-)?sleep$' }
  $pause = $tree.Find($isPause, $true)
  $amount = if ($pause) { $pause.Find({ $args[0].Value -is [int] }, $false) }
  if ($errors) { -1 } elseif ($amount -and (Test-Awaited $pause)) { $amount.Value } else { 0 }
}
