package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"ambit/native/page"
)

// Loopback is a page's port on this machine. Only a request with its token gets any data.
type Loopback struct {
	listener net.Listener
	port     string
	token    string
}

func listenOnLoopback(port int) (*Loopback, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return nil, err
	}
	_, boundPort, err := net.SplitHostPort(listener.Addr().String())
	if err != nil {
		return nil, err
	}
	return &Loopback{listener: listener, port: boundPort, token: rand.Text()}, nil
}

// Link returns the page's address. The token is in the fragment, which a browser never sends.
func (s *Loopback) Link() string { return "http://127.0.0.1:" + s.port + "/#token=" + s.token }

// assets are the files of a page, which hold no data.
type assets struct {
	html, script, style string
}

// serve answers requests until ctx ends. apiRoutes gets those under /api that have the token.
func (s *Loopback) serve(ctx context.Context, files assets, apiRoutes http.Handler) error {
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", serveText("text/html", files.html))
	routes.Handle("GET /app.js", serveText("text/javascript", files.script))
	routes.Handle("GET /app.css", serveText("text/css", files.style))
	routes.Handle("/api/", s.requireToken(apiRoutes))
	server := &http.Server{
		Handler:                      s.onlyOwnOrigin(routes),
		ReadHeaderTimeout:            10 * time.Second,
		DisableGeneralOptionsHandler: true,
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stopWatching()
	err := server.Serve(s.listener)
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// onlyOwnOrigin refuses a request from another site's page, and one for another host
// name that resolves to loopback (DNS rebinding).
func (s *Loopback) onlyOwnOrigin(next http.Handler) http.Handler {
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

func (s *Loopback) requireToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given := []byte(r.Header.Get("Authorization"))
		expected := []byte("Bearer " + s.token)
		if subtle.ConstantTimeCompare(given, expected) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "Open the link that Ambit printed.", http.StatusUnauthorized)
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
