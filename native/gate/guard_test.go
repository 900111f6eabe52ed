package gate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/guard"
	"ambit/core/node"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/tree"
	"ambit/native/git"
)

// The commands in these tests are only text for the gate.
// The home lies in a temporary folder, and must not count as one.

// guardedHome makes the home of testdata/guard/home.sh, in the state "busy" or "clean".
func guardedHome(t *testing.T, state string) string {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	script, err := filepath.Abs("testdata/guard/home.sh")
	must(t, err)
	runIn(t, home, shell.Quote([]string{"sh", script, state}))
	return home
}

func summary(verdict authority.Verdict) string {
	return strings.TrimSpace(string(verdict.Decision) + " " + verdict.Rule)
}

func expectSummary(t *testing.T, policy *authority.Policy, command, want string) authority.Verdict {
	t.Helper()
	verdict := policy.Decide(authority.Call{Command: command})
	if summary(verdict) != want {
		t.Errorf("%q gets %q, not %q: %s", command, summary(verdict), want, verdict.Reason)
	}
	return verdict
}

func TestTheGuardAsksBeforeALoss(t *testing.T) {
	policy := policyIn(guardedHome(t, "busy"), "shop")
	corpus(t, "guard/destructive.txt", 130, func(want, command string) {
		verdict := expectSummary(t, policy, command, want)
		if verdict.Condition != "" || verdict.Layer != authority.GuardLayer {
			t.Errorf("%q gets %+v", command, verdict)
		}
	})
	corpus(t, "guard/harmless.txt", 80, func(_, command string) { expectSummary(t, policy, command, "none") })
}

// Where the remedy is a rule, that rule must lift the guard.
func TestTheRuleThatTheGuardOffersLiftsIt(t *testing.T) {
	policy := policyIn(guardedHome(t, "busy"), "shop")
	offered := 0
	corpus(t, "guard/destructive.txt", 130, func(_, command string) {
		policy.Rules.Allow = nil
		first := policy.Decide(authority.Call{Command: command})
		offer, isOffered := strings.CutPrefix(first.Remedy, "ambit permissions allow ")
		if !isOffered {
			return
		}
		offered++
		offer, _, _ = strings.Cut(offer, ", or set guard")
		typed := shell.Analyze("x "+offer, shell.Environment{}).Commands[0].Argv[1]
		allowRule, err := rule.Parse(typed)
		must(t, err)
		policy.Rules.Allow = []rule.Rule{allowRule}
		if second := policy.Decide(authority.Call{Command: command}); second.Reason == first.Reason {
			t.Errorf("%s does not lift the guard for %q", typed, command)
		}
	})
	if offered < 90 {
		t.Errorf("only %d verdicts offer a rule", offered)
	}
}

func TestTheGuardIsQuietWhereGitHasEverything(t *testing.T) {
	policy := policyIn(guardedHome(t, "clean"), "shop")
	for _, command := range []string{
		"git reset --hard HEAD~1", "git checkout -- .", "git restore lib", "git clean -fdx", "git stash clear",
		"git reflog expire --expire=now --all", "rm -rf .git", "rm -rf lib web", "echo new > README.md",
	} {
		expectSummary(t, policy, command, "none")
	}
	expectSummary(t, policy, "rm -rf *", "ask whole-project")

	runIn(t, policy.Home, "echo edit >> shop/README.md; echo new > shop/new.py")
	policy = policyIn(policy.Home, "shop")
	expectSummary(t, policy, "git stash && git stash drop", "ask history")
	expectSummary(t, policy, "git add -A && git reset --hard -- new.py", "ask uncommitted")
}

func TestTheQuestionSaysWhatIsAtStake(t *testing.T) {
	policy := policyIn(guardedHome(t, "busy"), "shop")
	for command, want := range map[string]string{
		"git checkout lib": "discards changes in 2 files; `git stash` would keep them. " +
			"At stake: lib/cart.py and lib/tax/rates.py",
		"git -C ../shop-busy restore .": "discards changes in 1 file; `git stash` in their own repository " +
			"would keep them. At stake: ~/shop-busy/README.md",
		"git branch -D idea": "loses 1 commit that no other branch has; merge, push or tag the branch first",
		"git stash clear":    "drops 1 stash; `git stash branch NAME` would keep one as a branch",
		"rm orders.db": "deletes 1 database that git does not have; moving it aside would keep it. " +
			"At stake: orders.db",
		"rm -r ~/Letters": "deletes 2 files outside the project; moving them aside would keep them. " +
			"At stake: ~/Letters/bank.odt and ~/Letters/2025/tax.pdf",
		"rm -r ~/Photos/$NOT_SET": "has a variable that nothing sets, and if that is empty it deletes 1 file " +
			"outside the project; moving it aside would keep it. At stake: ~/Photos/cat.jpg",
	} {
		if got := policy.Decide(authority.Call{Command: command}).Reason; got != "`"+command+"` "+want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestTheQuestionTellsOfEveryLoss(t *testing.T) {
	policy := policyIn(guardedHome(t, "busy"), "shop")
	reason := policy.Decide(authority.Call{Command: "git restore README.md; rm -r ~/Photos; dropdb shop"}).Reason
	for _, want := range []string{"discards changes", "Also, `rm -r ~/Photos` deletes", "Also, `dropdb shop` drops"} {
		if !strings.Contains(reason, want) {
			t.Errorf("%q is not in: %s", want, reason)
		}
	}
}

// inTheWay leaves an untracked file whose path the branch "other" has too.
const inTheWay = `git switch -qc other; echo a > new.py; git add new.py; git commit -qm a; git switch -q main
	echo mine > new.py`

func TestTheGuardInRarerStatesOfARepository(t *testing.T) {
	const submodule = `git init -q inner; echo a > inner/a; git -C inner add a; git -C inner commit -qm a
		git add inner 2>/dev/null; printf '[submodule "inner"]\npath = inner\n' > .gitmodules
		git add .gitmodules; git commit -qm inner; echo b > inner/a`
	const conflict = `git switch -qc other; echo a > README.md; git commit -qam a; git switch -q main
		echo b > README.md; git commit -qam b; git merge -q other >/dev/null || true`
	const twins = "git switch -qc one; git commit -qm a --allow-empty; git branch two; git switch -q main"
	for _, test := range []struct {
		// want is a part of the reason, or "" for no question.
		state, command, want string
	}{
		{submodule, "git reset --hard", ""},
		{submodule, "git reset --hard --recurse-submodules", "inner/a"},
		{submodule, "git submodule foreach git reset --hard", "in their own repository"},
		{submodule, "git submodule update --force", "inner/a"},
		{conflict, "git checkout --theirs README.md", ""},
		{conflict, "git stash; git reset --hard", "a copy made first would keep them"},
		{"rm -rf .git; git init -q; git add .", "git stash; git reset --hard", "a copy made first would keep them"},
		{inTheWay, "git reset --hard main", ""},
		{inTheWay, "git reset --hard other", "overwrites 1 file that git does not have"},
		{inTheWay, "git checkout other -- new.py", "new.py"},
		{inTheWay, "git fetch && git reset --hard origin/not-fetched-yet", ""},
		{"rm -rf .git; git init -q", "rm -r dist", ""},
		{"rm -rf .git; git init -q; mkdir out; echo a > out/a.html", "rm -r out", ""},
		{twins, "git branch -D one", ""},
		{twins, "git branch -D one && git branch -D two", "loses 1 commit"},
		{"echo a > build/new.sh", "git clean -fd", "build/new.sh"},
		{"mkdir out; echo a > out/a.html", "git clean -fd", ""},
	} {
		home := guardedHome(t, "clean")
		runIn(t, home, "cd shop; "+test.state)
		verdict := policyIn(home, "shop").Decide(authority.Call{Command: test.command})
		asks := verdict.Decision == authority.Ask
		if asks != (test.want != "") || !strings.Contains(verdict.Reason, test.want) {
			t.Errorf("%q gets: %s", test.command, verdict.Reason)
		}
	}
}

func TestTheGuardJudgesToolsToo(t *testing.T) {
	home := guardedHome(t, "busy")
	runIn(t, home, "mkdir -p .claude/plans; echo plan > .claude/plans/a.md")
	policy := policyIn(home, "shop")
	file := func(path string, effect shell.Effect, destroys bool) authority.Call {
		return authority.Call{Files: []authority.File{{Path: path, Effect: effect, Destroys: destroys,
			Recursive: true}}}
	}
	query := func(tool, sql string) authority.Call {
		return authority.Call{Server: "store", Tool: tool, Arguments: []authority.Argument{{Name: "sql", Value: sql}}}
	}
	for want, calls := range map[string][]authority.Call{
		"ask outside-project": {file("~/.profile", shell.Writes, true)},
		"ask state-file":      {file(".env", shell.Writes, true), file("orders.db", shell.Removes, true)},
		"ask uncommitted": {
			file("lib", shell.Removes, true),
			{Command: "Remove-Item -Recurse lib", PowerShell: true},
		},
		"ask credentials":    {file("~/.ssh/id_rsa", shell.Reads, false)},
		"ask database":       {query("run_query", "delete from orders")},
		"ask infrastructure": {query("delete_bucket", "")},
		"none": {
			file("README.md", shell.Writes, true),
			file("~/.profile", shell.Writes, false),
			file("~/.claude/plans/a.md", shell.Writes, true),
			file("~/.ssh", shell.Reads, false),
			query("run_query", "delete from orders where id = 4"),
			query("delete_bucket_tag", ""),
			{Server: "a", Tool: "query-docs", Arguments: []authority.Argument{{Name: "q", Value: "truncate text"}}},
			{Command: "Remove-Item -Recurse -WhatIf lib; echo a >> README.md", PowerShell: true},
		},
	} {
		for _, call := range calls {
			if got := summary(policy.Decide(call)); got != want {
				t.Errorf("%+v gets %q, not %q", call, got, want)
			}
		}
	}
}

func TestOnlyARuleOrGrantThatNamesTheCommandLiftsTheGuard(t *testing.T) {
	home := guardedHome(t, "busy")
	for _, test := range []struct {
		// allowed is a rule, or an action and a scope for a grant.
		allowed, command string
		isLifted         bool
	}{
		{"sh(git reset*)", "git reset --hard", true},
		{"sh(git reset --hard *)", "GIT_TRACE=1 git -C . reset --hard", true},
		{"sh(git *)", "git reset --hard", false},
		{"sh(*)", "rm -r drafts", false},
		{"sh(rm *)", "rm -r drafts", true},
		{"sh(rm *)", "rm -r drafts; git reset --hard", false},
		{"sh(git stash*)", "git stash drop", false},
		{"sh(docker *)", "docker volume rm a", false},
		{"sh(psql *)", "psql -c 'drop table a'", false},
		{"sh(cat *)", "cat ~/.netrc", false},
		{"read(~/.aws/**)", "cat ~/.aws/credentials", true},
		{"read(~/**)", "cat ~/.aws/credentials", false},
		{"edit(lib/**)", "echo > lib/cart.py", true},
		{"edit(lib/**)", "rm -r lib", false},
		{"edit(**)", "echo > lib/cart.py", false},
		{"file-editing/delete_file", "rm -r drafts", true},
		{"shell-execution/run_command", "terraform destroy", false},
		{"shell-execution/run_command terraform", "terraform destroy", true},
		{"shell-execution/run_command " + home, "terraform destroy", false},
		{"version-control/push_branch idea", "git push origin :idea", true},
	} {
		policy := policyIn(home, "shop")
		if allowRule, err := rule.Parse(test.allowed); err == nil {
			policy.Rules.Allow = []rule.Rule{allowRule}
		} else {
			action, scope, _ := strings.Cut(test.allowed, " ")
			policy.Grants = grant.List{{ID: node.Action.ID(action), Mode: tree.Autonomous, Scope: scope}}
		}
		verdict := policy.Decide(authority.Call{Command: test.command})
		if isLifted := verdict.Layer != authority.GuardLayer; isLifted != test.isLifted {
			t.Errorf("with %s, %q: %s", test.allowed, test.command, verdict.Reason)
		}
	}
}

func TestWithoutGitTheGuardSaysWhatItDependsOn(t *testing.T) {
	policy := policyIn(guardedHome(t, "clean"), "shop")
	policy.Git = nil
	for _, hasDisk := range []bool{true, false} {
		if !hasDisk {
			policy.Disk = nil
		}
		for _, command := range []string{"git reset --hard", "rm -r lib", "echo > README.md"} {
			verdict := expectSummary(t, policy, command, "ask uncommitted")
			if !strings.HasSuffix(verdict.Reason, "asks if work is uncommitted") || verdict.Condition == "" {
				t.Errorf("%q gets %+v", command, verdict)
			}
		}
		expectSummary(t, policy, "rm -rf dist node_modules /tmp/none; find . -name '*.pyc' -delete; make > run.log",
			"none")
	}
}

func TestWhereGitFailsOrIsSlowTheGuardAsks(t *testing.T) {
	home := guardedHome(t, "clean")
	runIn(t, home, `mkdir slow; printf '#!/bin/sh\nexec sleep 60\n' > slow/git
		chmod +x slow/git; cp slow/git shop/git`)
	expectReason := func(reader *git.Reader, want string) {
		t.Helper()
		policy := policyIn(home, "shop")
		policy.Git = reader
		verdict := expectSummary(t, policy, "git reset --hard", "ask uncommitted")
		if !strings.Contains(verdict.Reason, want) {
			t.Errorf("the reason is %s", verdict.Reason)
		}
	}
	withPath := func(folders string, limit time.Duration) *git.Reader {
		return &git.Reader{Env: map[string]string{"PATH": folders}, Home: home, Deadline: time.Now().Add(limit)}
	}
	expectReason(withPath(home+"/slow:"+os.Getenv("PATH"), 100*time.Millisecond), "git took too long")
	expectReason(withPath(home+"/none", time.Minute), "git is not on PATH")
	expectReason(withPath(".", time.Minute), "inside the project")
	runIn(t, home, "echo damaged > shop/.git/index")
	expectReason(withPath(os.Getenv("PATH"), time.Minute), "git failed")
}

// gitWithNoListing answers a status, and then fails to list a commit's files.
type gitWithNoListing struct{ guard.Git }

func (gitWithNoListing) FilesIn(string, string, []string) ([]string, error) {
	return nil, errors.New("git took too long")
}

func TestWhereGitFailsAfterTheStatusTheGuardAsks(t *testing.T) {
	for state, command := range map[string]string{
		inTheWay:                "git reset --hard other",
		"echo a > build/new.sh": "git clean -fd",
	} {
		home := guardedHome(t, "clean")
		runIn(t, home, "cd shop; "+state)
		policy := policyIn(home, "shop")
		policy.Git = gitWithNoListing{policy.Git}
		verdict := expectSummary(t, policy, command, "ask uncommitted")
		if !strings.Contains(verdict.Reason, "could not be checked: git took too long") {
			t.Errorf("the reason is %s", verdict.Reason)
		}
	}
}

func TestGitRunsNothingFromARepositorysConfigAndWritesNothing(t *testing.T) {
	home := guardedHome(t, "busy")
	runIn(t, home, `
		printf '#!/bin/sh\ntouch "%s/ran"\ncat\n' "$HOME" > mark; chmod +x mark
		cd shop
		git init -q inner; echo a > inner/a; git -C inner add a; git -C inner commit -qm a; git add inner 2>/dev/null
		printf '[submodule "inner"]\n\tpath = inner\n' > .gitmodules
		cp ../mark .git/hooks/post-index-change
		echo '* filter=one diff=one' > .git/info/attributes
		echo '*.md filter=two.dots' >> .git/info/attributes
		echo '* filter=three' > inner/.git/info/attributes
		git config -f ../included filter.two.dots.process "$HOME/mark"
		git config include.path "$HOME/included"
		for key in core.fsmonitor core.pager pager.status filter.one.clean diff.one.textconv diff.external; do
			git config "$key" "$HOME/mark"
		done
		git config filter.one.required true
		git -C inner config filter.three.clean "$HOME/mark"
		git -C inner config core.fsmonitor "$HOME/mark"
		echo b > inner/a
		touch -t 202001010000 docs/* lib/util.py inner/a
		cp .git/index ../index`)
	policy := policyIn(home, "shop")
	corpus(t, "guard/destructive.txt", 130, func(_, command string) { policy.Decide(authority.Call{Command: command}) })
	verdict := expectSummary(t, policy, "git submodule deinit -f --all", "ask uncommitted")
	if !strings.Contains(verdict.Reason, "At stake: inner/a") {
		t.Errorf("the reason is %s", verdict.Reason)
	}
	// The last two commands show that a plain status does run those programs.
	runIn(t, home, `test ! -e ran; cmp index shop/.git/index
		git -C shop status -- lib >/dev/null 2>&1 </dev/null; test -e ran`)
}

func TestASearchOrCopyThatWouldReachADeniedFileAsks(t *testing.T) {
	home := guardedHome(t, "busy")
	runIn(t, home, `mkdir -p .config/ambit shop/conf
		echo '[permissions]
		deny = ["read(.env)", "read(vault/**)", "read(token.yaml)", "edit(.env)"]' > .config/ambit/ambit.toml
		cd shop; mkdir vault; touch conf/.env conf/app.py vault/a.txt web/token.yaml node_modules/a/.env`)
	policy := policyIn(home, "shop")
	for command, want := range map[string]string{
		"grep -r TOKEN conf":                 "conf/.env, which the deny rule read(.env) covers; add --exclude=.env",
		"cd conf && grep -R TOKEN":           "would read conf/.env",
		"grep -r TOKEN":                      "add --exclude=.env --exclude=a.txt --exclude=token.yaml to",
		"grep -r --exclude=.env TOKEN":       "would read vault/a.txt",
		"cp -r conf spare":                   "covers; rsync -a --exclude=.env would copy the rest",
		"rsync -a conf/ web:conf":            "add --exclude=.env",
		"tar czf /tmp/a.tgz c*":              "add --exclude=.env",
		"zip -r /tmp/a.zip conf":             "add -x '*.env'",
		"rg TOKEN web":                       "add -g '!token.yaml'",
		"rg -uu TOKEN conf":                  "would read conf/.env",
		"git grep TOKEN web":                 "would read web/token.yaml",
		"find conf -type f -exec cat {} +":   "add ! -name .env",
		"find conf -mtime -1 | xargs grep x": "would read conf/.env",

		"grep -r TOKEN lib":                                    "",
		"grep -r --exclude=.env TOKEN conf":                    "",
		"grep -r --include='*.py' TOKEN .":                     "",
		"rg TOKEN conf":                                        "",
		"rg --hidden TOKEN conf":                               "",
		"rg -t py TOKEN":                                       "",
		"rg -g '!token.yaml' -g '!vault' TOKEN":                "",
		"rg --files":                                           "",
		"cat README.md | rg TOKEN":                             "",
		"git grep TOKEN -- ':!*token.yaml' ':!vault'":          "",
		"tar czf /tmp/a.tgz --exclude=.env conf":               "",
		"zip -r /tmp/a.zip conf -x '*.env'":                    "",
		"find conf -type f ! -name .env -exec cat {} +":        "",
		"find . -type d -exec chmod 755 {} +":                  "",
		"find . -mindepth 3 -type f -exec chmod 644 {} +":      "",
		"ssh web grep -r TOKEN " + filepath.Join(home, "shop"): "",
	} {
		verdict := policy.Decide(authority.Call{Command: command})
		isSilent := verdict.Decision == authority.Silent
		asksSo := verdict.Decision == authority.Ask && strings.Contains(verdict.Reason, want)
		if want == "" && !isSilent || want != "" && !asksSo {
			t.Errorf("%q gets %s: %s", command, verdict.Decision, verdict.Reason)
		}
	}
	expectSummary(t, policy, "find . -type f -exec chmod 644 {} +", "deny edit(.env)")
}
