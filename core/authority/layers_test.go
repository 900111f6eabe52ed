package authority_test

import (
	"testing"

	"ambit/core/authority"
	"ambit/core/grant"
	"ambit/core/node"
)

// ruleTest says whether a rule covers a call.
type ruleTest struct {
	rule   string
	call   authority.Call
	covers bool
}

// runRuleTests puts each rule into one of the lists "deny", "ask" and "allow".
func runRuleTests(t *testing.T, list string, tests []ruleTest) {
	t.Helper()
	for _, test := range tests {
		want := silent
		if test.covers {
			want = list + " " + list + " " + test.rule
		}
		runPolicyTests(t, []policyTest{{list + " " + test.rule, test.call, want}})
	}
}

func TestDenyAndAskRulesCoverEverySpelling(t *testing.T) {
	tests := []ruleTest{
		{"sh(git tag*)", sh("git tag v1"), true},
		{"sh(git tag*)", sh("ls && sudo /usr/bin/git -C lib tag v1"), true},
		{"sh(git -C *)", sh("/usr/bin/git -C lib tag"), true},
		{"sh(git tag*)", sh("echo git tag"), false},
		{"sh(git tag)", sh("git tag v1"), false},
		{"sh(make *)", sh("make"), true},
		{"sh(make *)", sh("makedepend"), false},
		{"sh(*--prod*)", sh("deploy --prod"), true},
		{"sh(rm -rf*)", sh("rm -f build -r"), true},
		{"sh(rm -rf*)", sh("rm -r build"), false},
		{"sh(rm -rf*)", sh("cp -rf a b"), false},
		{"sh(rm -r build*)", sh("rm -r dist"), false},
		{"sh(npm publish --tag*)", sh("npm publish x --tag next"), true},
		{"sh(env | *)", sh("env | sort"), true},
		{`sh(git commit -m "wip"*)`, sh(`git commit -m "wip"`), true},
		{"sh(git push:*)", sh("git push"), true},
		{"sh(git push:*)", sh("git -C lib push origin topic"), true},
		{"sh(git push:*)", sh("git pushd"), false},
		{"sh(npm run test:*)", sh("npm run test:unit"), true},
		{"sh(npm publish --tag:*)", sh("npm publish x --tag next"), true},
		{"mcp(mcp__github__delete*)", mcp("github/delete_file"), true},
		{"mcp(github:*)", mcp("github/get_file"), true},
		{"mcp(mcp__github)", mcp("github/get_file"), true},
		{"mcp(github__delete*)", mcp("github/get_file"), false},
		{"read($HOME/.ssh/*)", read("~/.ssh/id"), true},
		{"read(.env)", mcp("files/view_file", "path=.env"), true},
		{"read(seed.py)", sh("cat **/*.py"), true},
		{"read(seed.py)", sh("cat tools/**"), true},
		{"read(seed.py)", read("**/*.py"), true},
		{"read(seed.py)", read("**/*"), false},
		{"read(config/**)", read("**/*.pem"), true},
		{"read(config/**)", read("**/*.py"), false},

		{"read(.env)", read("/srv/api/.env"), true},
		{"read(.env)", read("env-link"), true},
		{"read(.env)", sh("cat .en*"), true},
		{"read(.env)", sh("cat *"), false},
		{"read(.env)", read(".env.example"), false},
		{"read(.env)", read(".ENV"), false},
		{"read(.env)", edit(".env"), false},
		{"read(**/*.pem)", read("/srv/b.pem"), true},
		{"read(**/*.pem)", sh("cat config/keys/*"), true},
		{"read(~/.ssh)", read("~/.ssh/id"), true},
		{"read(/etc/*)", sh("wc < /etc/hosts"), true},
		{"read(.env)", mcp("files/read_file", "path=.env"), true},
		{"read(.env)", mcp("github/read_file", "path=.env"), false},
		{"read(.env)", mcp("github/read_file", "path=/srv/.env"), true},

		{"edit(config/keys/)", edit("config/keys/a/b"), true},
		{"edit(config/keys/**)", sh("echo x >> src/../config/keys/b"), true},
		{"edit(config/keys/**)", sh("rm -r config"), true},
		{"edit(config/absent/**)", sh("rm -r config"), false},
		{"edit(config/keys/**)", edit("/srv/config/keys/b"), false},
		{"edit(config/keys/**)", read("config/keys/a.pem"), false},
		{"edit(config/**)", mcp("files/write_file", "path=config/a"), true},

		{"mcp(github)", mcp("github/create_issue"), true},
		{"mcp(mcp:github/create_*)", mcp("github/create-issue"), true},
		{"mcp(git_hub/*)", mcp("github/create_issue"), true},
		{"mcp(github/create_*)", mcp("github/list_issues"), false},
		{"mcp(github)", mcp("gitlab/create_issue"), false},
		{"mcp(undeclared_mail/send)", mcp("undeclared/mail_send"), true},
		{"mcp(github_mail/send)", mcp("github/mail_send"), false},
		{"mcp(github/create_issue)", mcp("github/create_is" + authority.CutMark), true},
		{"mcp(github/create_issue)", mcp("github/create_is"), false},
		{"mcp(*)", sh("ls"), false},
		{"sh(*)", read("a"), false},
	}
	runRuleTests(t, "deny", tests)
	runRuleTests(t, "ask", tests)
	expectVerdict(t, newPolicy(t, "caseless; deny read(.Env)"), read(".ENV"), "deny deny")
}

func TestAllowRulesCoverOnlyWhatTheySurelyMean(t *testing.T) {
	runRuleTests(t, "allow", []ruleTest{
		{"sh(make *)", sh("cd src && nice make test"), true},
		{"sh(make *)", sh("make && halt"), false},
		{"sh(make *)", sh("make $(halt)"), false},
		{"sh(make *)", sh("make > log"), false},
		{"sh(make *)", sh("./make"), false},
		{"sh(make *)", sh("PATH=. make"), false},
		{"sh(make test)", sh("make $TARGET"), false},
		{"sh(git status)", sh("git -C lib status"), true},
		{"sh(git status)", sh("./git status"), false},
		{"sh(*)", sh("PATH=. make"), true},
		{"sh(*)", edit("a"), false},

		{"edit(src/**)", edit("src/a.go"), true},
		{"edit(src/**)", read("src/a.go"), true},
		{"edit(src/**)", sh("> src/a.go"), true},
		{"edit(src/**)", sh(`> "src/$NAME"`), false},
		{"edit(src/**)", edit("src/../a.go"), false},
		{"edit(src/**)", edit("src/out/index.html"), false},
		{"edit(*)", sh("halt"), false},
		{"read(src/**)", read("src/a.go"), true},
		{"read(src/**)", read("a.go"), false},
		{"read(src/**)", edit("src/a.go"), false},
		{"read(notes)", read("/srv/notes"), false},

		{"mcp(github/list_*)", mcp("github/list_issues"), true},
		{"mcp(github/list_*)", mcp("github/create_issue"), false},
		{"mcp(github/list_*)", mcp("github/list_is" + authority.CutMark), true},
		{"mcp(github/list_issues)", mcp("github/list_is" + authority.CutMark), false},
		{"mcp(github/*_is)", mcp("github/list_is" + authority.CutMark), false},
		{"mcp(console)", mcp("console/run", "command=make"), false},
		{"sh(*)", mcp("github/list_issues"), false},
	})
}

func TestAProjectsRuleIsRelativeToThatProject(t *testing.T) {
	policy := newPolicy(t, "deny edit(gen/**)")
	projectRule := &policy.Rules.Deny[0]
	projectRule.Root = "/srv/[old]"
	projectRule.File = "ambit.toml"
	projectRule.Line = 3
	expectVerdict(t, policy, edit("gen/a"), silent)
	expect(t, "lift", policy.Decide(edit("/srv/[old]/gen/a")).Remedy, "remove the rule at ambit.toml:3")
}

func TestWhatCannotBeKnownIsAskedAboutIfItMayBeDenied(t *testing.T) {
	const noPushes = "grant version-control/push_branch forbidden"
	runPolicyTests(t, []policyTest{
		{"", sh("$(cat next)"), silent},
		{"deny sh(git tag*)", sh("$(cat next)"), "ask deny sh(git tag*)"},
		{"deny sh(git tag*)", sh("git $(cat verb) v1"), "ask deny sh(git tag*)"},
		{"deny sh(git tag*)", sh("git tag $(cat name)"), "deny deny"},
		{"deny sh(git tag*)", sh("git log $(cat name)"), silent},
		{"deny sh(git tag*)", sh("verb=log; git $verb"), silent},
		{"deny sh(git tag*)", sh(`"$(cat dir)"/ls`), silent},
		{"deny sh(git * main)", sh("git $(cat verb) topic"), silent},
		{"deny sh(git tag)", sh("git tag $(cat name)"), "ask deny"},

		// A path that is not known counts only if something in the line points at the file.
		{"deny read(.env)", sh(`cat "$(cat name)"`), silent},
		{"deny read(.env)", sh(`git ls-files | xargs wc -l; tail "$LOG"; cat /boot/config-$(uname -r)`), silent},
		{"deny read(.env)", sh(`cat "$(go env GOMOD)"; grep -n env "$(cat name)"`), silent},
		{"deny edit(.env)", sh(`echo "A=$(env | wc -l)" >> $GITHUB_ENV`), silent},
		{"deny read(.env)", sh(`cat "$(cat dir)/.env"`), "ask deny read(.env)"},
		{"deny read(.env)", sh(`wc < "$(ls -a | grep env)"`), "ask deny read(.env)"},
		{"deny read(.env)", sh(`f=a; test -f x && f=.env; cat $f`), "ask deny read(.env)"},
		{"deny read(.env)", sh(`cat .e$(cat rest)`), "ask deny read(.env)"},
		{"deny read(.env)", sh(`find . -name ".e""nv" | sort | xargs cat`), "ask deny read(.env)"},
		{"deny read(**/*.pem)", sh(`cat $(ls | grep '\.pem$')`), "ask deny read(**/*.pem)"},
		{"deny edit(config/**)", sh(`touch config/$(cat name)`), "ask deny edit(config/**)"},
		{"deny edit(config/**)", sh(`touch $(cat name)`), silent},
		{"deny edit(config/live.yml)", sh(`touch config/$(cat name)`), "ask deny edit(config/live.yml)"},
		{"deny edit(**)", sh(`touch $(cat name)`), "ask deny edit(**)"},
		{"deny read(.env)", sh(`cat "$(cat name).go"`), silent},
		{"deny mcp(github/*_force)", mcp("github/push_wi" + authority.CutMark), "ask deny mcp(github/*_force)"},
		{"deny mcp(github/merge_*_force)", mcp("github/push_wi" + authority.CutMark), silent},
		{"ask sh(git tag*)", sh("$(cat next)"), silent},
		{noPushes, sh("git $(cat verb)"), "ask deny version-control/push_branch is forbidden"},
		{noPushes, sh("$(cat next)"), "ask deny"},
		{noPushes, sh("ls $(cat name)"), silent},
	})
}

func TestGrants(t *testing.T) {
	const push = "grant version-control/push_branch "
	declared := authority.Call{Command: "make", DeclaredUse: &grant.Use{Capability: "combo:hosting"}, Target: "live"}
	runPolicyTests(t, []policyTest{
		{push + "forbidden", sh("git push"), "deny deny version-control/push_branch is forbidden"},
		{push + "confirm", sh("git push"), "ask ask version-control/push_branch is confirm"},
		{push + "autonomous", sh("git push"), "allow allow version-control/push_branch is autonomous"},
		{push + "forbidden", sh("git commit"), silent},
		{push + "forbidden main", sh("git push origin main"), "deny deny"},
		{push + "forbidden main", sh("git push"), silent},
		{push + "forbidden main", sh("cd ../trunk; git push origin HEAD"), "deny deny"},
		{push + "forbidden upstream", sh("git push upstream topic"), "deny deny"},
		{"grant shell-execution/run_command autonomous", sh("make"), "allow allow"},
		{"grant shell-execution/run_command autonomous", sh("git push"), silent},
		{"grant shell-execution forbidden", sh("git push"), "deny deny"},
		{"grant file-editing/delete_file confirm src", sh("rm src/a.go"), "ask ask"},
		{"grant file-editing/delete_file confirm src", sh("touch src/a.go"), silent},
		{"grant file-editing/read_file forbidden /srv", read("src/out/a"), "deny deny"},
		{"grant version-control confirm acme/site", mcp("github/fork", "owner=acme", "repo=site"), "ask ask"},
		{"grant version-control confirm acme/site", mcp("github/fork", "owner=acme", "repo=api"), silent},
		{"grant version-control confirm mcp:github", mcp("github/fork"), "ask ask"},
		{"grant hosting forbidden live", declared, "deny deny"},
		{"grant hosting forbidden staging", declared, silent},

		// Of the tree's defaults, only forbidden decides.
		{"", mcp("github/fork"), silent},
		{"allow mcp(db)", mcp("db/drop_table"), "deny deny db/drop is forbidden by default"},
		{"grant db confirm", mcp("db/drop_table"), "deny deny db/drop is forbidden by default"},
		{"grant db/drop confirm", mcp("db/drop_table"), "ask ask"},
	})
}

func TestAVerdictNamesTheUseThatDecided(t *testing.T) {
	tests := map[string]node.ID{
		"deny sh(git *)":                  "act:version-control/push_branch",
		"grant shell-execution forbidden": "act:shell-execution/run_command",
	}
	for settings, want := range tests {
		expect(t, settings, newPolicy(t, settings).Decide(sh("git push")).Use, want)
	}
}

func TestUseOf(t *testing.T) {
	tests := map[string]string{
		"rm a":                           "shell-execution/run_command",
		"git status":                     "shell-execution/run_command",
		"npm test":                       "shell-execution/run_command",
		"uv pip list":                    "shell-execution/run_command",
		"make install":                   "shell-execution/run_command",
		"npm i x":                        "shell-execution/install_package",
		"uv pip install x":               "shell-execution/install_package",
		"git add .":                      "version-control",
		"git merge fix":                  "version-control/commit_changes",
		"git commit && git push && ls":   "version-control/push_branch",
		"cd ../trunk && git merge topic": "version-control/merge_to_default",
		"gh pr merge 1":                  "version-control/merge_to_default",
	}
	for command, want := range tests {
		expect(t, command, newPolicy(t, "").UseOf(sh(command)).Name(), want)
	}
}

func TestALooseningGrantMustCoverEveryFileAndBranch(t *testing.T) {
	const push = "grant version-control/push_branch "
	const write = "grant file-editing/write_file "
	const pushesToTopic = push + "confirm; " + push + "autonomous topic"
	const writesInProject = write + "confirm; " + write + "autonomous " + project
	runPolicyTests(t, []policyTest{
		{push + "autonomous topic", sh("git push origin topic"), "allow allow"},
		{push + "autonomous topic", sh("git push origin topic release"), silent},
		{push + "autonomous origin", sh("git push origin topic release"), "allow allow"},
		{pushesToTopic, sh("git push origin topic"), "allow allow"},
		{pushesToTopic, sh("git push origin topic release"), "ask ask"},
		{write + "autonomous " + project, edit("src/a.go"), "allow allow"},
		{write + "autonomous " + project, edit("/srv/notes"), silent},
		{writesInProject, edit("/srv/notes"), "ask ask"},
		{writesInProject, sh("touch a b > /dev/null"), silent},
		{writesInProject, sh("cp /srv/notes a"), silent},
		{writesInProject, sh("touch a /srv/notes"), "ask ask"},
		{write + "confirm; " + write + "autonomous src", sh("touch src/a"), silent},
		{write + "confirm; " + write + "autonomous src", sh("touch src/a docs/a"), "ask ask"},
	})
}
