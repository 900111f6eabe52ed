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
)

// Server serves the page of one setup. Only a request with its token gets any data.
type Server struct {
	listener net.Listener
	port     string
	token    string
	session  *ops.Session
	logs     logFollower
}

// Listen binds port on 127.0.0.1, or any free one for 0. Requests act in session.
func Listen(port int, session *ops.Session) (*Server, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another with --port", err)
	}
	_, boundPort, err := net.SplitHostPort(listener.Addr().String())
	if err != nil {
		return nil, err
	}
	return &Server{listener: listener, port: boundPort, token: rand.Text(), session: session}, nil
}

// Link returns the page's address. The token is in the fragment, which a browser never sends.
func (s *Server) Link() string { return "http://127.0.0.1:" + s.port + "/#token=" + s.token }

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", serveText("text/html", page.Web.HTML()))
	routes.Handle("GET /app.js", serveText("text/javascript", page.Script))
	routes.Handle("GET /app.css", serveText("text/css", page.Style))
	routes.Handle("/api/", s.requireToken(s.apiRoutes()))
	server := &http.Server{
		Handler:                      s.onlyOwnOrigin(routes),
		ReadHeaderTimeout:            10 * time.Second,
		DisableGeneralOptionsHandler: true,
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stopWatching()
	if s.session.Source.IsOwnSetup() {
		go s.logs.follow(ctx, s.session.Source)
	}
	err := server.Serve(s.listener)
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// onlyOwnOrigin refuses a request from another site's page, and one for another host
// name that resolves to loopback (DNS rebinding).
func (s *Server) onlyOwnOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isOwnHost := r.Host == "127.0.0.1:"+s.port || r.Host == "localhost:"+s.port
		if !isOwnHost || !isSameOrigin(r) {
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

// isSameOrigin reports whether a request has no Origin, or has only the one that it is sent to.
func isSameOrigin(r *http.Request) bool {
	origins := r.Header.Values("Origin")
	if len(origins) == 0 {
		return true
	}
	return len(origins) == 1 && origins[0] == "http://"+r.Host
}

func (s *Server) requireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given := []byte(r.Header.Get("Authorization"))
		expected := []byte("Bearer " + s.token)
		if subtle.ConstantTimeCompare(given, expected) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, `Open the link that "ambit web" printed.`, http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func serveText(mediaType, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
		_, _ = io.WriteString(w, content) // this fails only if the browser has gone
	}
}
