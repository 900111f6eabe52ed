package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ambit/core/node"
	"ambit/native/source"
	"ambit/readers/runtimes"
)

// completeIDs completes a command's first argument with the ids on the map whose kind is wanted.
func (a *app) completeIDs(isWanted func(node.Kind) bool) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		readsStdin := slices.Contains(a.configs, "-")
		if len(args) > 0 || readsStdin {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		loaded := a.session().Source.Load(source.WithoutSnapshot)
		prefixHasKind := strings.Contains(prefix, ":")
		var ids []string
		for _, candidate := range loaded.Graph().Nodes {
			id := string(candidate.ID)
			if candidate.Kind == node.Capability && !prefixHasKind {
				id = candidate.ID.Name()
			}
			if isWanted(candidate.Kind) && strings.HasPrefix(id, prefix) {
				ids = append(ids, id)
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

func isCapability(kind node.Kind) bool { return kind == node.Capability }

func isNotAction(kind node.Kind) bool { return kind != node.Action }

func isServer(kind node.Kind) bool { return kind == node.Server }

func isServiceOrDevice(kind node.Kind) bool { return kind == node.Service || kind == node.Device }

func completeRuntimes(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return runtimes.IDs(), cobra.ShellCompDirectiveNoFileComp
}
