package probe

import (
	"fmt"

	"ambit/core/health"
)

// judgeHelper adds the failure of a server's headers helper to the result of trying the server without
// those headers, which is what the runtime then does. A refusal is the helper's fault, and not the server's.
func (s *Server) judgeHelper(result health.Result, observed Observation) health.Result {
	helper := observed.FailedHelper
	if helper == nil {
		return result
	}
	detail := "its headersHelper " + s.describeHelperFailure(helper)
	fix := fmt.Sprintf("run the headersHelper at %s by hand; it must print a JSON object of headers", s.location())
	if observed.Cause == health.CredentialRejected {
		return health.Fail(helper.Cause, "%s", detail).WithFix("%s", fix)
	}
	if result.Outcome == health.Passed {
		finding := health.Finding{Kind: health.HeadersHelper, Detail: detail, Fix: fix}
		result.Findings = append(result.Findings, finding)
	}
	return result
}

func (s *Server) describeHelperFailure(helper *Observation) string {
	stderr := outputSuffix(helper.Output, s.secrets.Found)
	switch helper.Cause {
	case health.Exited:
		return "ended with " + helper.Error + stderr
	case health.Timeout:
		return "did not finish in " + formatDuration(s.Timeout) + stderr
	case health.CommandNotFound:
		return "did not start: " + helper.Error
	}
	return "printed no JSON object of headers" + stderr
}
