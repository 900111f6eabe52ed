package portable

import (
	"maps"
	"slices"
	"strings"

	"ambit/core/identity"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
)

// bridgePackage is a program that speaks stdio to a runtime, and HTTP or SSE to a server.
// It fills in each ${NAME} of a header from its own environment.
const bridgePackage = "mcp-remote"

func isBridgeWord(word string) bool { return word == bridgePackage || word == bridgePackage+"@latest" }

func isBridge(launch *setup.Launch) bool {
	return slices.ContainsFunc(secret.RevealAll(launch.Args), isBridgeWord)
}

// Bridged returns a server with a URL as a command, for a runtime that cannot reach it by itself.
func (s Server) Bridged() Server {
	bridged := s
	bridged.Transport = setup.Stdio
	bridged.Command = "npx"
	bridged.Args = []string{"-y", bridgePackage, s.URL}
	bridged.URL = ""
	bridged.Headers = nil
	bridged.Env = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		// A key goes through the environment, since any user of the machine can see a command line.
		value := ReplaceRefs(s.Headers[name], func(ref Ref) string {
			bridged.Env[ref.Name] = ref.String()
			return "${" + ref.Name + "}"
		})
		bridged.Args = append(bridged.Args, "--header", name+": "+value)
	}
	if s.Transport == setup.SSE {
		bridged.Args = append(bridged.Args, "--transport", "sse-only")
	}
	if strings.HasPrefix(s.URL, "http://") && !identity.IsLoopback(identity.Host(secret.Hide(s.URL))) {
		bridged.Args = append(bridged.Args, "--allow-http")
	}
	return bridged
}

// unbridged returns the server that a bridge leads to. It returns s for any other command,
// and for a bridge with a version or a setting that a runtime's own client would not have.
func (s Server) unbridged() Server {
	args := s.bridgeArgs()
	if args == nil {
		return s
	}
	direct := Server{
		Name:        s.Name,
		Transport:   setup.HTTP,
		URL:         args[1],
		OnlyTools:   s.OnlyTools,
		HiddenTools: s.HiddenTools,
	}
	direct.Headers = map[string]string{}
	if strings.HasSuffix(direct.URL, "/sse") {
		direct.Transport = setup.SSE
	}
	unused := maps.Clone(s.Env)
	for option := range slices.Chunk(args[2:], 2) {
		name, value, isHeader := strings.Cut(option[1], ":")
		switch {
		case option[0] == "--header" && isHeader:
			direct.Headers[name] = vars.Replace(strings.TrimSpace(value), func(ref vars.Ref) string {
				delete(unused, ref.Name)
				if text, isSet := s.Env[ref.Name]; isSet && ref.Syntax == vars.Braced {
					return text
				}
				return RefTo(ref.Name)
			})
		case option[0] == "--transport" && strings.HasPrefix(option[1], "sse"):
			direct.Transport = setup.SSE
		case option[0] != "--transport":
			return s
		}
	}
	if len(unused) > 0 {
		return s
	}
	return direct
}

// bridgeArgs returns the bridge's package, its URL and its options in pairs, or nil for any other command.
func (s Server) bridgeArgs() []string {
	args := slices.DeleteFunc(slices.Clone(s.Args), func(word string) bool {
		return word == "-y" || word == "--allow-http"
	})
	if s.Command != "npx" || len(args) < 2 || !isBridgeWord(args[0]) || len(args)%2 != 0 || s.Dir != "" {
		return nil
	}
	return args
}
