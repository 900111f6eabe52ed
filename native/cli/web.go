package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/proposal"
	"ambit/native/live"
	"ambit/native/term"
	"ambit/native/web"
	"ambit/readers/host"
)

// serving is the answer of "ambit web".
type serving struct {
	URL string `json:"url"`
}

func (a *app) web() *cobra.Command {
	var port int
	var noOpen bool
	command := &cobra.Command{
		Use: "web", Short: "The map in your browser, following changes to your files", Args: onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			if port < 0 || port > 65535 {
				return fmt.Errorf("%d is not a port", port)
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			a.reportErrors(a.load())
			server, err := web.Listen(port, a.pages())
			if err != nil {
				return failure{err}
			}
			if a.ownSetupOnly() == nil {
				server.Changes = pageChanges{a}
				go followLogs(ctx, a.machine)
			}
			if err := show(a, serving{server.Link()}, (*page).serving); err != nil {
				return err
			}
			if !noOpen {
				cleanUp, err := server.Open()
				defer cleanUp()
				if err != nil {
					a.warn("No browser could be opened; open the link yourself.")
				}
			}
			return asFailure(server.Serve(ctx))
		},
	}
	command.Flags().IntVar(&port, "port", 0, "listen on port `N` of 127.0.0.1 instead of a free one")
	command.Flags().BoolVar(&noOpen, "no-open", false, "print the link and open no browser")
	return command
}

// pages returns what reads the setup afresh for each request.
func (a *app) pages() func() api.Page {
	warned := false
	return func() api.Page {
		if a.demo {
			return a.loader.SamplePage(a.runtime)
		}
		a.load()
		page, err := a.live.Page(time.Now())
		if err != nil && !warned {
			warned = true
			a.warn(err.Error(), "The map is whole, but has no timeline or check results.")
		}
		page.Changeable = !a.live.Given
		return page
	}
}

// followLogs reads them apart from the requests, so that a long first read holds none up.
func followLogs(ctx context.Context, m host.Machine) {
	const pause = 15 * time.Second
	for ctx.Err() == nil {
		_ = live.CatchUp(ctx, m, live.Reading{}) // a request meets the same trouble, and tells of it
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// pageChanges acts for the person who holds the page's link.
type pageChanges struct{ *app }

func (c pageChanges) Decide(v api.Verdicts) error {
	if c.load(); len(v.Hashes) == 0 {
		return errors.New("no proposal was named")
	}
	_, err := c.live.Decide(live.Decision{Approve: v.Approve, By: c.person(), Life: proposal.UsualLife, IDs: slices.Sorted(maps.Keys(v.Hashes)), Hashes: v.Hashes})
	return err
}

func (c pageChanges) Switch(t api.Toggle) error {
	c.load()
	return c.live.Switch(t.Runtime, t.File, t.Name, t.On)
}

func (p *page) serving(s serving) {
	p.Line(bold("The map is at"), term.Cyan.Of(s.URL))
	p.Say(dim("The link is the key to it, and works only on this machine. Ctrl-C ends it."))
}
