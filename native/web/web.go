// Package web serves the page on loopback, and the operations that it calls. A
// request can read, decide a proposal or switch a server. None applies a
// proposal, starts a process or creates an entry. It also serves the live view of an agent, which only shows.
package web

import (
	"context"
	"fmt"

	"ambit/native/ops"
	"ambit/native/page"
)

// Server serves the page of one setup.
type Server struct {
	*Loopback
	session *ops.Session
	logs    logFollower
}

// Listen binds port on 127.0.0.1, or any free one for 0. Requests act in session.
func Listen(port int, session *ops.Session) (*Server, error) {
	loopback, err := listenOnLoopback(port)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another with --port", err)
	}
	return &Server{Loopback: loopback, session: session}, nil
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	if s.session.Source.IsOwnSetup() {
		go s.logs.follow(ctx, s.session.Source)
	}
	return s.serve(ctx, assets{html: page.Web.HTML(), script: page.Script, style: page.Style}, s.apiRoutes())
}
