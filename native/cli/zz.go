package cli

import "github.com/spf13/cobra"

func (a *app) fixProblems(*cobra.Command, doctorOptions) error { return nil }
