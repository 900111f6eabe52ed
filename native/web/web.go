// Package web serves the page on loopback, and the operations that it calls. A
// request can read, decide a proposal or switch a server. None applies a
// proposal, starts a process or creates an entry.
package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"ambit/native/ops"
	"ambit/native/page"
	"ambit/native/source"
)

// Server is the page of one setup, for the holder of one token.
type Server struct {
	listener net.Listener
	port     string
	token    string
	session  *ops.Session
}

// Listen binds port on 127.0.0.1, or any free one for 0. Requests act in session.
func Listen(port int, session *ops.Session) (*Server, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another with --port", err)
	}
	_, bound, err := net.SplitHostPort(listener.Addr().String())
	return &Server{listener: listener, port: bound, token: rand.Text(), session: session}, err
}

// Link opens the page. The token is in the fragment, which a browser never sends.
func (s *Server) Link() string { return "http://127.0.0.1:" + s.port + "/#token=" + s.token }

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", serveText("text/html", page.Web.HTML()))
	routes.Handle("GET /app.js", serveText("text/javascript", page.Script))
	routes.Handle("GET /app.css", serveText("text/css", page.Style))
	routes.Handle("/api/", s.withToken(s.apiRoutes()))
	server := &http.Server{
		Handler:                      s.onlyOwnOrigin(routes),
		ReadHeaderTimeout:            10 * time.Second,
		DisableGeneralOptionsHandler: true,
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stopWatching()
	if s.session.Source.IsOwnSetup() {
		go s.followLogs(ctx)
	}
	err := server.Serve(s.listener)
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// followLogs reads the agents' logs apart from the requests, so that a long first read holds none of them up.
func (s *Server) followLogs(ctx context.Context) {
	const pause = 15 * time.Second
	for ctx.Err() == nil {
		// A request meets the same trouble, and tells of it.
		_ = s.session.Source.SyncLedger(ctx, source.LogObserver{})
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// onlyOwnOrigin refuses another page, and a name that was pointed at loopback
// to look like this one.
func (s *Server) onlyOwnOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ownHost := r.Host == "127.0.0.1:"+s.port || r.Host == "localhost:"+s.port
		origins := r.Header.Values("Origin")
		if !ownHost || len(origins) > 1 || len(origins) == 1 && origins[0] != "http://"+r.Host {
			http.Error(w, "This page answers only at its own address.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", page.Web.Policy()+"; frame-ancestors 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

func (s *Server) withToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, `Open the link that "ambit web" printed.`, http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func serveText(kind, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind+"; charset=utf-8")
		_, _ = io.WriteString(w, content) // the browser has gone
	}
}
