package outcome

import (
	"ambit/core/permission"
	"ambit/core/rule"
	"ambit/core/shell"
	"ambit/core/words"
)

// builtInCalls returns typical calls of a runtime's own tools that perform an action, or nil.
func builtInCalls(action string) []permission.Call {
	switch action {
	case "shell-execution/run_command":
		return permission.AnyCommand()
	case "shell-execution/install_package":
		return permission.Installs()
	case "file-editing/read_file":
		return permission.Calls(rule.Read, "some-file.txt", "src/some-file.txt")
	case "file-editing/write_file":
		return permission.Calls(rule.Edit, "some-file.txt", "src/some-file.txt")
	case "file-editing/delete_file":
		return permission.Calls(rule.Shell, "rm some-file.txt", "rm -rf some-folder")
	case "version-control/read_repository":
		return permission.Calls(rule.Shell, "git log", "git diff")
	case "version-control/commit_changes":
		return permission.Calls(rule.Shell, "git commit -m message")
	case "version-control/push_branch":
		return permission.Calls(rule.Shell, "git push origin topic", "git push")
	case "version-control/merge_to_default":
		return permission.Calls(rule.Shell, "git merge topic", "gh pr merge 1")
	case "web-research/fetch_page":
		return permission.Calls(rule.Fetch, "https://example.com/")
	}
	return nil
}

// aimedCalls returns the call that performs an action on a target, or nil if the target does not tell the call.
func aimedCalls(action, target string) []permission.Call {
	switch action {
	case "file-editing/read_file":
		return permission.Calls(rule.Read, target)
	case "file-editing/write_file", "file-editing":
		return permission.Calls(rule.Edit, target)
	case "file-editing/delete_file":
		return permission.Calls(rule.Shell, shell.Quote([]string{"rm", target}))
	case "version-control/push_branch":
		return permission.Calls(rule.Shell, shell.Quote([]string{"git", "push", "origin", target}))
	case "web-research/fetch_page", "web-research":
		return permission.Calls(rule.Fetch, target)
	case "shell-execution/run_command", "shell-execution":
		// A path is the folder in which the command runs.
		if !words.IsAbsolutePath(target) {
			return permission.Calls(rule.Shell, target)
		}
	}
	return nil
}
