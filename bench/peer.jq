# The figures of bench/peer, and each line and operator on which the tools disagree.
def median: sort_by(.total) | .[length / 2 | floor];
def rounded: . * 100 | round / 100;
def tally: group_by(.) | map("\(length) \(.[0])") | join(", ");
def place(file; line; operator): "\(file | sub(".*/"; "")):\(line) \(operator | sub("^cxx_"; ""))";
def outcomes: group_by(.place) | map({key: .[0].place, value: map(.outcome) | sort}) | from_entries;

($ours | median) as $us |
[$report[0].cells[] | {place: place(.file; .line; .operator),
  outcome: ({KILLED: "killed", SURVIVED: "survived", UNREACHED: "survived", INCONCLUSIVE: "hung"}[.verdict] // .verdict)}
] as $mine |
[$rows[0][] | {place: place(.filename; .line_number; .mutator),
  outcome: ({"1": "killed", "2": "survived", "3": "hung", "4": "killed"}["\(.status)"] // "status \(.status)")}
] as $peers |

"reproof: \($us.total | rounded) s (\($ours | map(.total | rounded) | sort | join(", "))); " +
  "\($mine | length) mutants: \($mine | map(.outcome) | tally)",
"  " + (["parse", "build", "probe", "mutants"] |
  map("\(.) \($us[.] | rounded) s (\(100 * $us[.] / $us.total | round)%)") | join(", ")),
"  floor \($us.floor | rounded) s; the scan takes \($us.total / $us.floor | rounded) times that",
"  a second scan, after a one-line edit: \($us.second | rounded) s, \($us.second / $us.total | rounded) of the first",
(select($theirs | length > 0) | ($theirs | median) as $them |
  "Mull:    \($them.total | rounded) s (\($theirs | map(.total | rounded) | sort | join(", "))); " +
    "\($peers | length) mutants: \($peers | map(.outcome) | tally)",
  "  build \($them.build | rounded) s, mutants \($them.mutants | rounded) s",
  "reproof is \($them.total / $us.total | rounded) times as fast, " +
    "and \($them.mutants / ($us.probe + $us.mutants) | rounded) times after the builds",
  (($mine | outcomes) as $a | ($peers | outcomes) as $b | ($a + $b | keys[]) | select($a[.] != $b[.]) |
    "  \(.): reproof \($a[.] // ["none"] | tally); Mull \($b[.] // ["none"] | tally)"))
