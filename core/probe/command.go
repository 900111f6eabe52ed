package probe

import (
	"cmp"
	"fmt"
	"time"

	"ambit/core/health"
	"ambit/core/node"
	"ambit/core/secret"
	"ambit/core/setup"
)

// Command is a check that passes if its program ends with status 0. A Command
// with no Argv is the check that a temporary file can be written and read back.
type Command struct {
	Program
	// Timeout is how long Ambit waits for the program to end.
	Timeout time.Duration

	secrets    secret.Finder
	passDetail string
	failureFix string
}

// planCommand plans a check that ambit.toml declares, or one that is built in.
func (p Planner) planCommand(check *setup.Check) Attempt {
	const defaultTimeout = time.Minute
	declared := check.Command
	if declared != nil && declared.FromProject && !p.Trusted {
		return Attempt{KnownResult: skipUntrusted()}
	}
	command := &Command{
		Program: Program{Env: p.Env, Dir: p.Dir},
		Timeout: cmp.Or(p.Timeout, defaultTimeout),
	}
	command.secrets.AddFromEnvironment(p.Env)
	switch {
	case declared != nil:
		command.Argv = secret.RevealAll(declared.Argv)
		command.Dir = cmp.Or(p.ProjectRoot, p.Dir)
		command.Timeout = cmp.Or(p.Timeout, declared.Timeout, defaultTimeout)
		command.secrets.AddFromArguments(command.Argv)
		command.passDetail = "its command passes"
		command.failureFix = fmt.Sprintf(
			"run the command at %s:%d by hand, or correct the command or its timeout there",
			declared.File, declared.Line)
	case check.ID == setup.GitID:
		command.Argv = []string{"git", "var", "GIT_COMMITTER_IDENT"}
		command.passDetail = "git has a user name and email"
		command.failureFix = `run "git config --global user.name NAME" and "git config --global user.email ADDRESS"`
	case check.ID == node.ShellExecution:
		command.Argv = p.shellCommand("exit 0")
		if userShell := p.Env["SHELL"]; userShell != "" && !p.Windows {
			command.Argv[0] = userShell
		}
		command.passDetail = "a shell runs"
		command.failureFix = "set SHELL to a shell that is installed"
	default:
		command.passDetail = "a file is written and read back"
		command.failureFix = "make room in the temporary folder, or set TMPDIR to one that can be written"
	}
	return Attempt{Secrets: command.secrets.Found, Command: command}
}

// Judge turns an observation of the command into a result.
func (c *Command) Judge(observed Observation) health.Result {
	if observed.Cause == "" {
		return health.Pass("%s", c.passDetail)
	}
	output := outputSuffix(observed.Output, c.secrets.Found)
	detail := observed.Error
	switch {
	case observed.Cause == health.Timeout:
		detail = fmt.Sprintf("it did not finish in %s%s", formatDuration(c.Timeout), output)
	case observed.Cause == health.Exited && c.Argv != nil:
		detail = fmt.Sprintf("it ended with %s%s", observed.Error, output)
	}
	return health.Fail(observed.Cause, "%s", detail).WithFix("%s", c.failureFix)
}
