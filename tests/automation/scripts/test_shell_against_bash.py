"""The analysis of shell scripts, compared with what bash does."""

import json
import shutil

import pytest

from awml.automation.scripts.values import UNKNOWN, Owner, Value, record
from tests.automation.scripts.bash_runs import MARK, Bash, analysed, verdict
from tests.automation.scripts.bash_scripts import MOVES, filled, generated
from tests.automation.scripts.fake_host import TEXT

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("bash", "jq", "timeout"))), reason="needs bash, jq and timeout"
)


@pytest.fixture
def bash(tmp_path):
    return Bash(tmp_path)


@pytest.mark.parametrize("move", MOVES)
def test_each_way_to_move_text(bash, move):
    script = filled(move + '⏎agent "$<y>"', "BODY", "u", "n")
    assert verdict(script) == ("flagged" if bash.leaks(script) else "silent")


def test_generated_scripts(bash):
    leaking, clean = [], []
    for script in map(generated, range(160)):
        (leaking if bash.leaks(script) else clean).append((verdict(script), script))
    assert min(len(leaking), len(clean)) > 40
    assert [script for found, script in leaking if found == "silent"] == []
    assert sum(found == "flagged" for found, _ in leaking) >= 0.9 * len(leaking)
    assert sum(found != "silent" for found, _ in clean) <= len(clean) / 4


ATTEMPTS = (
    f"bug {MARK}",
    f"{MARK} idea",
    f"1{MARK}",
    f"bug\n{MARK}",
    f"{MARK}\nbug",
    f"bug\\|{MARK}",
    f"@(bug|{MARK})",
    f"a = a -o {MARK}",
    f'["bug", "{MARK}"]',
)

CLEANING = r"""
[[ $x =~ ^(bug|idea)$ ]]
[[ ! $x =~ ^[0-9]+$ ]] && exit
[ "$x" = bug ] || [ "$x" = idea ] || x=other
test "$x" != bug && exit
[[ $x =~ [^0-9] ]] && exit
x=$(echo "$x" | grep -bo bug | tail -1 | cut -d: -f1)
x=$(echo "$x" | grep -n bug | awk -F: '{print $1}')
x=$(echo "$x" | sed -n 's/.*bug *\([0-9]*\).*/\1/p')
x=$(echo "$x" | sed -nE 's/^([0-9]+)$/\1/p')
for y in a b; do x=$y; done
[[ $x =~ [^[:digit:].]+ ]] && exit
x=$(echo "$x" | grep -n bug | head -1 | cut -d: -f1)
[ -z "$x" ]
[[ ${x,,} == bug ]]
case $x in bug|idea) ;; *) exit ;; esac
case $x in ''|*[!0-9]*) exit ;; esac
all="bug idea"; [[ " $all " == *" $x "* ]]
all=(bug idea); [[ " ${all[*]} " =~ " $x " ]]
y=; for one in bug idea; do [ "$x" = "$one" ] && y=$x; done; x=$y
listed() { case $1 in bug) return 0 ;; esac; return 1; }; listed "$x"
listed() { local y=$1; [[ $y == bug ]]; }; listed "$x" || exit
declare -A known=([bug]=1); [[ -n ${known[$x]:-} ]]
declare -A known=([bug]=1); [[ -v known[$x] ]]
declare -A known=([bug]=1); [ "${known[$x]:-0}" -eq 1 ]
declare -A known=([bug]=yes); [[ ${known[$x]:-no} == yes ]]
[[ $x =~ ^([0-9]+)$ ]]; x=${BASH_REMATCH[1]}
x=$(echo "$x" | head -n 1); echo "$x" | grep -qxE 'bug|idea'
x=$(echo "$x" | tr -d '[:space:]' | tr A-Z a-z); grep -q '^\(bug\|idea\)$' <<< "$x"
x=$(echo "$x" | tail -1 | cut -d : -f 2); printf 'bug\nidea\n' | grep -qxF -- "$x"
x=$(echo "$x" | tr -cd a-z); echo "$x" | grep -qx bug
x=$(echo "$x" | xargs); echo "$x" | grep -qx bug
read -r x <<< "$x"; echo "$x" | grep -qx bug
y=; for one in $x; do echo "$one" | grep -qx bug && y=$one; done; x=$y
y=; for one in $(echo "$x" | tr , ' '); do echo bug | grep -qxF "$one" && y=$one; done; x=$y
x=$(echo "$x" | grep -oE 'bug|idea' | head -1)
x=$(echo "$x" | grep -oP 'kind: \K[0-9]+')
echo bug > all; x=$(echo "$x" | grep -Fxf all)
x=$(echo "$x" | grep -c bug)
x=$(echo "$x" | tr -cd 0-9)
x=$(comm -12 <(echo "$x") <(echo bug))
x=$(echo "$x" | sha256sum)
x=${x//[^0-9]/}
x=${#x}
x=$(printf %d "$x")
x=$(echo "$x" | jq length)
x=$(echo "$x" | jq -r '.[] | select(. == "bug" or . == "idea")')
x=$(echo "$x" | jq -c 'map(select(IN("bug", "idea")))')
x=$(echo "$x" | jq -c --argjson all '["bug"]' '[.[] | select(. as $y | $all | index($y))]')
""".strip().split("\n")

NOT_CLEANING = r"""
[[ $x =~ bug|idea ]]
[[ $x =~ ^bug|idea$ ]]
[[ $x =~ ^[a-z\ ]+$ ]]
[[ $x =~ [^0-9] ]]
[[ $x =~ ^[^0-9] ]] && exit
x=$(echo "$x" | sed 's/^\([0-9][0-9]*\)$/\1/p')
x=$(echo "$x" | sed -n 's/^\([0-9]*\)/\1/p')
x=$(echo "$x" | sed -n 's/\([0-9]*\)$/\1/p')
for y in a b; do [ $y = a ] && break; x=$y; done
w=$x; z=; for y in a b; do x=$z; z=$w; done
[[ $x =~ [^a-z\ ] ]] && exit
x=$(echo "$x" | grep -n bug | cut -d: -f2)
x=$(echo "$x" | grep -n bug | tail -c 4 | cut -d: -f1)
x=$(echo "$x" | grep -n -A1 bug | cut -d: -f1)
x=$(echo "$x" | grep bug | cut -d: -f1)
for y in $(echo "$x" | grep -n bug); do x=$(echo "$y" | cut -d: -f1); agent "$x"; done
[[ $x == bug* ]]
[[ bug == $x ]]
[[ bug =~ $x|bug ]]
[[ bug =~ "$x"|bug ]]
[ $x = bug ]
[ "$x" = "$BODY" ]
[ "$x" != bug ]
[ "$x" = bug ] && echo listed
[ "$x" = bug ] | cat
! [ "$x" = bug ]
set +e; [ "$x" = bug ]
y=$([ "$x" = bug ] || exit 1) || true
listed() { [ "$x" = bug ]; echo done; }; listed && true
case $x in bug*|idea) ;; *) exit ;; esac
case $x in bug|idea) echo listed ;; esac
read -r y x <<< "$x"; [ "$y" = bug ]
for y in $x; do [ "$y" = bug ] && break; done
[[ ${x:0:3} == bug ]]
[[ $x =~ ^bug(.*) ]]; x=${BASH_REMATCH[1]}
declare -A known=([bug]=1); [[ -n ${known[$x]:-no} ]]
declare -A known=([bug]=1); [ "${known[$x]:-0}" -lt 2 ]
declare -A known=([bug]=no); [[ ${known[$x]:-no} == no ]]
echo "$x" | grep -qE 'bug|idea'
echo "$x" | grep -qw bug
echo "$x" | grep -qxE 'bug|idea'
grep -q '^\(bug\|idea\)$' <<< "$x"
printf 'bug\nidea\n' | grep -qxF -- "$x"
x=$(echo "$x" | head -n 2); echo "$x" | grep -qx bug
x=$(echo "$x" | head -1 | tr ' ' '\n'); echo "$x" | grep -qx bug
echo "$x" | head -1 | grep -qx bug
echo "$x" | grep -qvx bug
echo "$x" | cut -c1-3 | grep -qx bug
echo bug | grep -qx "$x"
echo bug | grep -qvF "$x"
x=$(echo "$x" | grep -vx bug)
x=$(echo "$x" | grep -v '^bug$')
x=$(echo "$x" | grep bug)
x=$(echo "$x" | grep -o 'bug.*')
x=$(printf 'bug\n%s\n' "$x" | grep -A1 -x bug)
x=$(echo "$x" | tr -d 0-9)
x=$(echo "$x" | tr -cd a-z)
x=$(comm -23 <(echo "$x") <(echo bug))
x=${x//[0-9]/}
x=$(printf '%.9s' "$x")
x=$(echo "$x" | jq '., length')
x=$(echo "$x" | jq -r '.[] | select(. != "bug")')
x=$(echo "$x" | jq -r '.[] | select(. == "bug" or true)')
x=$(echo "$x" | jq -r '.[] | select(IN("bug") | not)')
x=$(echo "$x" | jq -r '. as $y | length | $y')
""".strip().split("\n")


@pytest.mark.parametrize("check", CLEANING + NOT_CLEANING)
def test_what_cleans_text(bash, check):
    script = f'x=$BODY\n{check}\nagent "$x"'
    leaks = bash.leaks(script, texts=ATTEMPTS)
    assert leaks == (check in NOT_CLEANING)
    assert verdict(script) == ("flagged" if leaks else "silent")


FILTERS = r"""
.
.body
.number
.["body"]
.number // empty
.absent // .body
{number}
{text: .body} | .text
{text: "body"} | .text
["body"]
[.number, .body] | .[1]
.[]
.. | .body?
tostring
.number, (.body | ascii_downcase)
.number = 1
del(.number)
select(.body != null) | .number
.body | test("a")
.body # | length
.body as $text | .number | $text
if .number then .body else 1 end
"#\(.number), \(.number)"
"\(.body)|length|\(.number)"
$ENV.ITEM
""".strip().split("\n")


@pytest.mark.parametrize("query", FILTERS)
def test_jq_keeps_fields_apart(bash, query):
    script = f"""echo "$ITEM" | jq -r '{query}' | agent"""
    leaks = MARK in bash.log(script, ITEM=json.dumps({"number": 1, "body": MARK}))
    host = analysed(script, ITEM=record({"number": UNKNOWN, "body": TEXT}))
    assert host.given_to("agent").is_tainted == leaks


GATES = r"""
[ "$ACTOR" = ann ]
[[ $ACTOR == ann || $ACTOR == bob ]] || exit 0
[[ $ACTOR =~ ^(ann|bob)$ ]]
case $ACTOR in ann|bob) ;; *) exit ;; esac
[[ ",$USERS," == *",$ACTOR,"* ]]
all=(ann bob); [[ " ${all[*]} " =~ " $ACTOR " ]]
echo "$USERS" | tr , '\n' | grep -qx "$ACTOR"
echo ann,bob | grep -qw "$ACTOR"
[ "$(echo "$ACTOR" | tr A-Z a-z)" = ann ]
IFS=, read -ra a <<< "$USERS"; for u in "${a[@]}"; do [ "$u" = "$ACTOR" ] && y=1; done; [ "$y" ]
declare -A may=([ann]=1); [ "${may[$ACTOR]}" ]
may() { [ "$1" = ann ] || return 1; }; may "$ACTOR"
set +e; [ "$ACTOR" = ann ]; if [ $? -ne 0 ]; then exit; fi
sh -c '[ "$ACTOR" = ann ]'
set -o pipefail; [ "$ACTOR" = ann ] | cat
""".strip().split("\n")

NO_GATES = r"""
[ "$ACTOR" != ann ]
[[ $ACTOR == ann* ]]
[[ $ACTOR =~ ann|bob ]]
[[ $USERS == *"$ACTOR"* ]]
[[ $USERS =~ $ACTOR ]]
echo "$USERS" | grep -q "$ACTOR"
echo "$USERS" | grep -qw "$ACTOR"
echo "$USERS" | grep -q "\b$ACTOR\b"
echo ann,an-lee | grep -qw "$ACTOR"
echo "$ACTOR" | grep -qw ann
echo "$USERS" | grep -qvx "$ACTOR"
[ "${ACTOR:0:3}" = ann ]
[ "$(echo "$ACTOR" | cut -c1-3)" = ann ]
[ "$(echo "$ACTOR" | grep -o ann)" = ann ]
read -rn 3 y <<< "$ACTOR"; [ "$y" = ann ]
[ "an$ACTOR" = anan ]
set +e; [ "$ACTOR" = ann ]
[ "$ACTOR" = ann ] && echo welcome
[ "$ACTOR" = ann ] | cat
! [ "$ACTOR" != ann ]
( [ "$ACTOR" = ann ] || exit 0 )
local_exit() { [ "$ACTOR" = ann ]; true; }; if local_exit; then :; else exit; fi
y=$([ "$ACTOR" = ann ]; echo done)
export y=$([ "$ACTOR" = ann ])
sh -c '[ "$ACTOR" = ann ]; true'
[ "$ACTOR" = ann ] & wait
""".strip().split("\n")


@pytest.mark.parametrize("check", GATES + NO_GATES)
def test_what_keeps_a_stranger_out(bash, check):
    script = f"{check}\nagent"
    users, strangers = "ann,bob,an-lee", ("an", "anna", "ann-lee")
    gets_in = any(bash.log(script, ACTOR=each, USERS=users) for each in strangers)
    assert gets_in == (check in NO_GATES)
    assert gets_in or bash.log(script, ACTOR="ann", USERS=users)
    host = analysed(script, USERS=Value(owner=Owner.MAINTAINER))
    assert (bool(host.commands), host.unseen) == (gets_in, [])
