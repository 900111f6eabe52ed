package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ambit/core/authority"
	"ambit/core/words"
	"ambit/native/ops"
	"ambit/native/source"
	"ambit/readers/runtimes"
)

// addCommonFlags adds the flags that every command has.
func (a *app) addCommonFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the answer as one JSON value")
	flags.StringArrayVar(&a.configs, "config", nil,
		"read this `FILE` (- for stdin) instead of discovering, and store nothing; may be repeated")
	flags.StringVar((*string)(&a.runtime), "runtime", "",
		"the runtime `ID` that --config is read as and snippets are written for")
	flags.StringVar((*string)(&a.in), "in", "", "answer for the runtime `ID` alone, and not for all of your agents")
	flags.BoolVar(&a.demo, "demo", false, "answer for the built-in sample setup")
	_ = root.RegisterFlagCompletionFunc("runtime", completeRuntimes) // the flag exists
	_ = root.RegisterFlagCompletionFunc("in", completeRuntimes)
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		if !a.demo {
			ops.RecoverEdit(&ops.Session{Source: &source.Source{Machine: a.machine}, Warn: a.warnError})
		}
		return a.checkCommonFlags()
	}
}

func (a *app) checkCommonFlags() error {
	if a.demo && len(a.configs) > 0 {
		return errors.New("--demo and --config each say what to read; give one of them")
	}
	named := source.Source{Loader: a.loader, Demo: a.demo, In: a.in}
	return cmp.Or(runtimes.Check(a.runtime), named.CheckIn())
}

// addSinceFlag adds --since. Its default is the value that period holds now.
func (a *app) addSinceFlag(command *cobra.Command, period *ops.Period) {
	defaultSince := period.Since
	command.PreRunE = func(*cobra.Command, []string) error {
		if a.demo && period.Since != defaultSince {
			return errors.New("the sample is always shown whole; leave out --since or --demo")
		}
		return nil
	}
	command.Flags().StringVar(&period.Since, "since", defaultSince,
		"only from this `TIME` on: a date such as 2026-03-02, or a duration such as 7d")
}

func addDryRunFlag(command *cobra.Command, dryRun *bool) {
	command.Flags().BoolVar(dryRun, "dry-run", false, "show the change, and write nothing")
}

func addByFlag(command *cobra.Command, by *string) {
	command.Flags().StringVar(by, "by", "", "the `NAME` to record, in place of your login name")
}

func addModeFlag(command *cobra.Command, mode *authority.Mode, usage string) {
	command.Flags().StringVar((*string)(mode), "mode", "", usage+": plan, default, acceptEdits or yolo")
}

// suggestFlag rewords the error for an unknown flag, and names the flag that was probably meant.
func suggestFlag(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var known []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
	// pflag takes a long flag that was typed with one dash for a run of short flags.
	letters := unknown.GetSpecifiedShortnames()
	if letters != "" {
		return fmt.Errorf("no flag -%s%s", letters, words.DidYouMean("--"+letters, known))
	}
	given := "--" + unknown.GetSpecifiedName()
	return fmt.Errorf("no flag %s%s", given, words.DidYouMean(given, known))
}
