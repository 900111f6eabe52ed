package load_test

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"ambit/core/api"
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/readers/fixture"
	"ambit/readers/load"
)

// permissionHomes returns the homes in testdata/permissions. Each is named after its runtime, and
// its "want" has a line for each call ("allow sh npm test") and each problem ("problem CODE FILE:LINE").
func permissionHomes(t *testing.T) []fixture.Home {
	homes, err := fixture.All(os.DirFS("../../testdata/permissions"))
	if err != nil || len(homes) == 0 {
		t.Fatal("no homes:", err)
	}
	return homes
}

func runtimeOfHome(home fixture.Home) string {
	runtime, _, _ := strings.Cut(strings.TrimSuffix(home.Name, ".txtar"), "_")
	return runtime
}

func wantedLines(home fixture.Home) []string {
	index := slices.IndexFunc(home.Archive.Files, func(file txtar.File) bool { return file.Name == "want" })
	return strings.Split(strings.TrimSpace(string(home.Archive.Files[index].Data)), "\n")
}

func readPermissions(t *testing.T, home fixture.Home) *permission.Settings {
	settings, err := load.NewPermissionFiles(home.Machine).Read(runtimeOfHome(home), home.Machine.Dir)
	if err != nil || settings == nil {
		t.Fatal("nothing was read:", err)
	}
	return settings
}

func TestPermissionsArePredicted(t *testing.T) {
	for _, home := range permissionHomes(t) {
		t.Run(home.Name, func(t *testing.T) {
			settings := readPermissions(t, home)
			var wantedProblems, problems []string
			for _, line := range wantedLines(home) {
				fields := strings.SplitN(line, " ", 3)
				if fields[0] == "problem" {
					wantedProblems = append(wantedProblems, line)
					continue
				}
				call, err := api.ParseCall(rule.Kind(fields[1]), fields[2])
				if got := settings.Predict(call); err != nil || string(got.Decision) != fields[0] {
					t.Errorf("%s: got %s, because %s (%v)", line, got.Decision, got.Reason, err)
				}
			}
			for _, problem := range settings.Lint(true) {
				problems = append(problems,
					fmt.Sprintf("problem %s %s:%d", problem.Code, path.Base(problem.File), problem.Line))
			}
			slices.Sort(problems)
			slices.Sort(wantedProblems)
			if !slices.Equal(problems, wantedProblems) {
				t.Errorf("the problems are %+v", settings.Lint(true))
			}
		})
	}
}
