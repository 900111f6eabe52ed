package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"ambit/core/authority"
	"ambit/native/gate"
	"ambit/native/ops"
	"ambit/readers/host"
	"ambit/readers/load"
)

// declaredOperations returns the operations that a command says it calls.
func declaredOperations(t *testing.T, command *cobra.Command) []ops.Info {
	var declared []ops.Info
	for name := range strings.FieldsSeq(command.Annotations[operationsKey]) {
		i := slices.IndexFunc(ops.All(), func(op ops.Any) bool { return op.Describe().Name == name })
		if i < 0 {
			t.Fatalf("%s calls %s, which ops.All lacks", command.CommandPath(), name)
		}
		declared = append(declared, ops.All()[i].Describe())
	}
	return declared
}

func everyCommand(parent *cobra.Command) []*cobra.Command {
	commands := []*cobra.Command{parent}
	for _, child := range parent.Commands() {
		commands = append(commands, everyCommand(child)...)
	}
	return commands
}

// floorDecision returns the decision on an agent's shell command, with no rules or grants.
func floorDecision(t *testing.T, commandLine string) authority.Decision {
	home := t.TempDir()
	machine := host.Machine{Home: home, Dir: home, Env: map[string]string{}}
	policy := gate.New(load.New(), machine, "").Policy("", "")
	return policy.Decide(authority.Call{Command: commandLine}).Decision
}

// allowedDecisions returns what the floor may say to a command, by the strongest effect of its operations.
func allowedDecisions(command *cobra.Command, strongest ops.Effect) []authority.Decision {
	switch {
	case command.Name() == "web":
		// The command changes nothing by itself, but whoever gets its link can approve proposals.
		return []authority.Decision{authority.Ask}
	case command.Name() == "run":
		// Its operations only record, but its flags can answer the questions that a person would get.
		return []authority.Decision{authority.Ask}
	case strongest == ops.ChangesLimits:
		return []authority.Decision{authority.Deny}
	case strongest == ops.ChangesConfig:
		return []authority.Decision{authority.Deny, authority.Ask}
	}
	return []authority.Decision{authority.Silent}
}

func TestTheFloorFollowsEachCommandsEffect(t *testing.T) {
	callsNoOperation := []string{"gate", "hook"}
	argumentLists := []string{" something", " --runtime something", " something --dry-run --dry-run=false"}
	for _, command := range everyCommand(Commands()) {
		declared := declaredOperations(t, command)
		if len(declared) == 0 && !slices.Contains(callsNoOperation, command.Name()) {
			t.Errorf("%s declares no operation", command.CommandPath())
		}
		var strongest ops.Effect
		for _, op := range declared {
			strongest = max(strongest, op.Effect)
		}
		want := allowedDecisions(command, strongest)
		for _, arguments := range argumentLists {
			line := command.CommandPath() + arguments
			// The doctor only reads, unless it has this flag.
			if command.Flags().Lookup("fix") != nil {
				line += " --fix"
			}
			got := floorDecision(t, line)
			if !slices.Contains(want, got) {
				t.Errorf("the floor says %s to %q, and its effect calls for %s", got, line, want)
			}
		}
	}
}

func TestTheFloorLetsADryRunPass(t *testing.T) {
	for _, command := range everyCommand(Commands()) {
		line := command.CommandPath() + " something --dry-run"
		if command.Flags().Lookup("dry-run") != nil && floorDecision(t, line) != authority.Silent {
			t.Errorf("the floor stops %q", line)
		}
	}
}

func TestEveryOperationIsDescribedAndOffered(t *testing.T) {
	isOffered := map[string]bool{}
	for _, command := range everyCommand(Commands()) {
		for _, op := range declaredOperations(t, command) {
			isOffered[op.Name] = true
		}
	}
	isNamed := map[string]bool{}
	for _, op := range ops.All() {
		info := op.Describe()
		switch {
		case info.Name == "" || isNamed[info.Name]:
			t.Errorf("%q is not a name of its own", info.Name)
		case info.Effect == 0:
			t.Errorf("%s declares no effect", info.Name)
		case info.Effect >= ops.ChangesConfig && !info.OwnSetupOnly:
			t.Errorf("%s would make its change under --demo", info.Name)
		case !isOffered[info.Name]:
			t.Errorf("no surface offers %s", info.Name)
		}
		isNamed[info.Name] = true
	}
}
