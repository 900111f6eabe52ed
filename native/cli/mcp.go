package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"ambit/native/mcp"
	"ambit/native/term"
)

func (a *app) mcpCommand() *cobra.Command {
	var profile string
	command := &cobra.Command{
		Use:   "mcp",
		Short: "The MCP server, on stdio",
		Args:  onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			if profile != "agent" && profile != "full" {
				return fmt.Errorf("no profile %q; write agent or full", profile)
			}
			if term.IsTerminal(a.stdin) {
				a.warn(`This is an MCP server, waiting on stdin. "ambit connect" puts it into a runtime.`)
			}
			server := mcp.Server{
				Version: Version,
				Full:    profile == "full",
				Source:  a.session().Source,
				Warn:    a.warnError,
			}
			return untilSignal(command, func(ctx context.Context) error {
				return asFailure(server.Serve(ctx, a.stdin, a.stdout))
			})
		},
	}
	command.Flags().StringVar(&profile, "profile", "agent",
		"the `PROFILE` of tools to list: agent for ten of them, or full for all")
	return declareOperations(command, slices.Collect(maps.Values(mcp.Operations()))...)
}
