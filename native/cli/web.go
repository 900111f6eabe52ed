package cli

import (
	"context"
	"fmt"
	"sync"

	"github.com/spf13/cobra"

	"ambit/native/ops"
	"ambit/native/source"
	"ambit/native/term"
	"ambit/native/web"
)

func (a *app) webCommand() *cobra.Command {
	const highestPort = 65535
	var port int
	var noOpen bool
	command := &cobra.Command{
		Use:   "web",
		Short: "The map in your browser, following changes to your files",
		Args:  onlySubcommands,
		RunE: func(command *cobra.Command, _ []string) error {
			if port < 0 || port > highestPort {
				return fmt.Errorf("%d is not a port", port)
			}
			return untilSignal(command, func(ctx context.Context) error { return a.servePage(ctx, port, !noOpen) })
		},
	}
	command.Flags().IntVar(&port, "port", 0, "listen on port `N` of 127.0.0.1 instead of a free one")
	command.Flags().BoolVar(&noOpen, "no-open", false, "print the link and open no browser")
	return declareOperations(command, web.Operations()...)
}

func (a *app) servePage(ctx context.Context, port int, openBrowser bool) error {
	person := a.session()
	a.warnOfUnreadFiles(person.Source.Load(source.WithoutSnapshot))
	// The page sends a request every few seconds, and each would repeat the same warning.
	var warned sync.Map
	warn := func(err error) {
		if _, isRepeat := warned.LoadOrStore(err.Error(), true); !isRepeat {
			a.warnError(err)
		}
	}
	server, err := web.Listen(port, &ops.Session{Source: person.Source, Actor: person.Actor, Warn: warn})
	if err != nil {
		return failure{err}
	}
	if err := show(a, webAddress{URL: server.Link()}, (*page).webAddress); err != nil {
		return err
	}
	if openBrowser {
		cleanUp := a.openInBrowser(server.Loopback)
		defer cleanUp()
	}
	return asFailure(server.Serve(ctx))
}

// openInBrowser opens a page, and returns the function to call once it is no longer served.
func (a *app) openInBrowser(page *web.Loopback) (cleanUp func()) {
	cleanUp, err := page.Open()
	if err != nil {
		a.warn("No browser could be opened; open the link yourself.")
	}
	return cleanUp
}

// pageDataCommand is hidden, because its answer is of use only to someone who works on the page.
func (a *app) pageDataCommand() *cobra.Command {
	command := simpleCommand(a, "page", "All that the page shows, as JSON", ops.Page, nil)
	command.Hidden = true
	command.PreRun = func(*cobra.Command, []string) { a.json = true }
	return command
}

// webAddress is the answer of "ambit web".
type webAddress struct {
	URL string `json:"url"`
}

func (p *page) webAddress(address webAddress) {
	p.Line(bold("The map is at"), term.Cyan.Of(address.URL))
	p.Paragraph(dim("The link contains the access key, and works only on this machine. Ctrl-C stops the server."))
}
