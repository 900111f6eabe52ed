package cli

import (
	"github.com/spf13/cobra"

	"ambit/core/words"
	"ambit/native/ops"
)

func (a *app) notifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "notify <ntfy topic URL>",
		Short: "Push the waiting proposals to an ntfy topic",
		Args:  cobra.ExactArgs(1),
	}
	input := func(args []string) ops.NotifyInput { return ops.NotifyInput{Topic: args[0]} }
	return bind(a, command, ops.Notify, input, (*page).notified)
}

func (p *page) notified(notified ops.Notified) {
	if len(notified.Sent) == 0 {
		p.Paragraph(bold("No proposal is waiting,"), plain("so nothing was sent."))
		return
	}
	p.Paragraph(bold("Sent %s.", words.List(notified.Sent, "and")))
}
