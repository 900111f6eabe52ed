package verify

import (
	"context"
	"encoding/json"
	"strings"

	"ambit/core/health"
	"ambit/core/probe"
)

// runHeadersHelper runs the program that prints a server's headers, if the server has one, and
// adds those headers and their secrets to the attempt. It returns how the helper failed, or nil.
func runHeadersHelper(ctx context.Context, attempt *probe.Attempt) *probe.Observation {
	server := attempt.Server
	if server.Argv == nil {
		return nil
	}
	observed, stdout := runCommand(ctx, server.Program, server.Timeout)
	// Whatever the helper prints on stdout may be a key, so only its stderr is passed on.
	observed.Output = strings.TrimPrefix(observed.Output, stdout)
	if observed.Cause != "" {
		return &observed
	}
	var headers map[string]string
	if err := json.Unmarshal([]byte(stdout), &headers); err != nil {
		observed.Cause = health.Protocol
		return &observed
	}
	attempt.Secrets = server.AddHeaders(headers)
	return nil
}
