// Package internet fetches pages and searches the web for Ambit's own agent. It connects only to
// public addresses, so that a model cannot reach this machine, its network or a cloud's metadata service.
package internet

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"time"
)

const (
	timeout      = 30 * time.Second
	maxBodyBytes = 5 << 20
	userAgent    = "Mozilla/5.0 (compatible; Ambit)"
)

// Client reaches the public web.
type Client struct {
	// Resolve returns the addresses of a host name.
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	// Dial connects to an address that has passed the guard.
	Dial func(ctx context.Context, address netip.AddrPort) (net.Conn, error)
	// TavilyKey is empty where searches go to DuckDuckGo.
	TavilyKey string
	// SearchURL is the address of that search service.
	SearchURL string
}

// New returns a client on this machine's network.
func New(env map[string]string) *Client {
	client := &Client{
		Resolve: func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		},
		Dial: func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
			dialer := net.Dialer{Timeout: timeout / 3}
			return dialer.DialContext(ctx, "tcp", address.String())
		},
		TavilyKey: env["TAVILY_API_KEY"],
		SearchURL: "https://html.duckduckgo.com/html/",
	}
	if client.TavilyKey != "" {
		client.SearchURL = "https://api.tavily.com/search"
	}
	return client
}

// do sends a request. It uses no proxy, since a proxy would resolve the name where the guard cannot see it.
func (c *Client) do(request *http.Request, checkRedirect func(*http.Request, []*http.Request) error) (
	*http.Response, error,
) {
	client := &http.Client{
		Transport:     &http.Transport{DialContext: c.dialPublic, DisableKeepAlives: true, ForceAttemptHTTP2: true},
		CheckRedirect: checkRedirect,
		Timeout:       timeout,
	}
	request.Header.Set("User-Agent", userAgent)
	return client.Do(request)
}

// dialPublic connects to the very address that it has checked, so a second answer of the resolver changes nothing.
func (c *Client) dialPublic(ctx context.Context, _, hostAndPort string) (net.Conn, error) {
	host, portText, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		return nil, err
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, fmt.Errorf("%s is not a port", portText)
	}
	addresses, err := c.addressesOf(ctx, host)
	if err != nil {
		return nil, err
	}
	if !allPublic(addresses) {
		return nil, fmt.Errorf("%s is a local or private address, which the web tools never contact", host)
	}
	failure := errors.New(host + " has no address")
	for _, address := range addresses {
		connection, err := c.Dial(ctx, netip.AddrPortFrom(address.Unmap(), uint16(port)))
		if err == nil {
			return connection, nil
		}
		failure = err
	}
	return nil, failure
}

func (c *Client) addressesOf(ctx context.Context, host string) ([]netip.Addr, error) {
	if literal, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{literal}, nil
	}
	return c.Resolve(ctx, host)
}

func allPublic(addresses []netip.Addr) bool {
	return !slices.ContainsFunc(addresses, func(address netip.Addr) bool { return !isPublic(address) })
}

func isPublic(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	// On a network with NAT64, the last four bytes are the IPv4 address that is reached.
	if netip.MustParsePrefix("64:ff9b::/96").Contains(address) {
		return isPublic(netip.AddrFrom4([4]byte(address.AsSlice()[12:])))
	}
	reserved := []string{
		"0.0.0.0/8",        // this network
		"100.64.0.0/10",    // carriers' NAT, Tailscale, and Alibaba's metadata service
		"168.63.129.16/32", // Azure's host
		"192.0.0.0/24",     // protocol assignments
		"198.18.0.0/15",    // benchmarks
		"240.0.0.0/4",      // reserved
		"::/96",            // IPv4 in IPv6
		"64:ff9b:1::/48",   // local NAT64
		"2001::/32",        // Teredo
		"2002::/16",        // 6to4
		"fec0::/10",        // site-local
	}
	isReserved := slices.ContainsFunc(reserved, func(prefix string) bool {
		return netip.MustParsePrefix(prefix).Contains(address)
	})
	return address.IsGlobalUnicast() && !address.IsPrivate() && !isReserved
}
