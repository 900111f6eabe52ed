package probe

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ambit/core/health"
	"ambit/core/identity"
	"ambit/core/secret"
	"ambit/core/setup"
	"ambit/core/vars"
)

// Model is a model to check, with all that it takes to call it. Its key is not masked.
type Model struct {
	// Vendor is the id of a setup.Vendor.
	Vendor  string
	BaseURL string
	Key     string
	Name    string
	// Timeout is how long Ambit waits for both test calls together.
	Timeout time.Duration

	host string
	*expander
}

func (p Planner) planModel(check *setup.Check, declaration *setup.Declaration, named bool) Attempt {
	// The timeout is long because a local model may first have to be read from disk.
	const defaultTimeout = 2 * time.Minute
	vendor := setup.VendorOfModel(declaration)
	model := &Model{
		Vendor:   vendor.ID,
		Name:     declaration.Name,
		Timeout:  cmp.Or(p.Timeout, defaultTimeout),
		expander: p.newExpander(declaration),
	}
	if declaration.Model.Implied {
		model.Name = vendor.DefaultModel
	}
	// A model's address and key may refer to a variable as ${NAME}, whatever the runtime's own syntax.
	model.runtime.VariableSyntax |= vars.Braced
	model.resolveAddress(vendor)
	model.resolveKey(vendor)

	secrets := model.secrets.Found
	if skip := model.skipIfCostly(check, vendor); skip != nil && !named {
		return Attempt{Secrets: secrets, KnownResult: skip}
	}
	if result := model.resultIfUncallable(vendor); result != nil {
		return Attempt{Secrets: secrets, KnownResult: result}
	}
	if skip := p.skipIfRemote(model.host, named); skip != nil {
		return Attempt{Secrets: secrets, KnownResult: skip}
	}
	return Attempt{Secrets: secrets, Model: model}
}

func (m *Model) resolveAddress(vendor setup.Vendor) {
	m.BaseURL = vendor.ResolveBaseURL(m.expand(m.declaration.Model.BaseURL), m.machine.Env)
	m.host = identity.Host(secret.Hide(m.BaseURL))
	m.secrets.AddFromURL(m.BaseURL)
}

// resolveKey prefers the key in the vendor's environment variable to one that
// is written out in the config. The environment's key is sent only to the vendor
// itself, to the address that the environment gives for the vendor, or to a
// proxy on this machine.
func (m *Model) resolveKey(vendor setup.Vendor) {
	declared := m.declaration.Model
	environmentKey := m.machine.Env[vendor.KeyVariable]
	addressIsVendors := declared.BaseURL.Reveal() == "" || vendor.IsOwnOrLocalAddress(m.BaseURL)
	configNamesVariable := len(vars.Find(declared.Key.Reveal())) > 0
	if environmentKey != "" && addressIsVendors && !configNamesVariable {
		m.Key = environmentKey
	} else {
		m.Key = m.expand(declared.Key)
	}
	m.secrets.Add(m.Key)
}

// skipIfCostly returns a skip if a call to the model may cost money or memory, and otherwise nil.
func (m *Model) skipIfCostly(check *setup.Check, vendor setup.Vendor) *health.Result {
	command := "ambit verify " + string(check.ID)
	if m.mayCostMoney(vendor) {
		skip := health.Skip(health.NotNamed, "a call to it may cost money").
			WithFix(`to check it with two small calls, run "%s"`, command)
		return &skip
	}
	if m.declaration.IsDownloadedModel() {
		skip := health.Skip(health.NotNamed, "no runtime uses it, and checking it would load it into memory").
			WithFix(`to check it anyway, run "%s"`, command)
		return &skip
	}
	return nil
}

// mayCostMoney does not take loopback to mean free: a gateway on this machine
// may well bill, which its key or the name of its vendor gives away.
func (m *Model) mayCostMoney(vendor setup.Vendor) bool {
	isOllamaCloud := strings.HasSuffix(m.Name, "cloud") || m.host == "ollama.com"
	if vendor.KeyVariable != "" || isOllamaCloud {
		return true
	}
	return vendor.ID == "custom" && (m.Key != "" || !identity.IsLoopback(m.host))
}

// resultIfUncallable returns the reason why Ambit cannot call the model, or nil if it can.
func (m *Model) resultIfUncallable(vendor setup.Vendor) *health.Result {
	if slices.Contains(m.runtime.ModelAliases, strings.TrimSuffix(m.Name, "[1m]")) {
		skip := health.Skip(health.NoCheck, "%s is an alias that only %s resolves", m.Name, m.runtime.Name).
			WithFix(`name a model by its id: "ambit verify model:anthropic/%s"`, vendor.DefaultModel)
		return &skip
	}
	if result := m.unresolvedResult(); result != nil {
		return result
	}
	needsKey := vendor.KeyVariable != "" && !identity.IsLoopback(m.host)
	if m.Key != "" || !needsKey {
		return nil
	}
	if m.runtime.RequiresAPIKey || m.declaration.Runtime == setup.AmbitRuntime {
		failure := health.Fail(health.MissingVariable, "it has no key for %s", m.host).
			WithFix(`run "export %s=…"`, vendor.KeyVariable)
		return &failure
	}
	const detail = "Ambit has no key for %s, where %s may use its own sign-in"
	skip := health.Skip(health.NeedsSignIn, detail, m.host, m.runtime.Name).
		WithFix(`run "export %s=…" to check it`, vendor.KeyVariable)
	return &skip
}

// ModelObservation is what happened when a model got the two test calls: a plain prompt,
// and then a request to call a tool.
type ModelObservation struct {
	// Cause is why the model did not reply, and is empty if it did.
	Cause health.Cause
	// Error describes the failure. With an empty Cause, it is why the second call was refused, if it was.
	Error string
	// RedirectURL is the address on another origin that a call was redirected to, if any.
	RedirectURL string
	// CalledTool is set if the model answered the second call with a tool call.
	CalledTool bool
}

// Judge turns the model's reply to the test calls into a result.
func (m *Model) Judge(reply ModelObservation) health.Result {
	reason := outputSuffix(reply.Error, m.secrets.Found)
	fail := func(problem string) health.Result {
		return health.Fail(reply.Cause, "%s %s%s", m.host, problem, reason)
	}
	switch reply.Cause {
	case "":
		if reply.CalledTool {
			return health.Pass("it replies, and calls a tool")
		}
		result := health.Pass("it replies")
		result.Findings = []health.Finding{{
			Kind:   health.NoToolCall,
			Detail: "it did not call a tool when asked to" + reason,
			Fix:    "give agents a model that calls tools",
		}}
		return result
	case health.CredentialRejected:
		keyPlace := cmp.Or(setup.VendorOf(m.Vendor).KeyVariable, m.location())
		return fail("refused the key").WithFix("make a new key, and put it in %s", keyPlace)
	case health.RateLimited:
		return fail("is over its rate limit or quota").
			WithFix("wait and try again, or look at the account's limits and credit")
	case health.UnknownModel:
		result := fail("has no model " + m.Name)
		if m.Vendor == "ollama" {
			return result.WithFix(`download it with "ollama pull", or correct its name`)
		}
		return result.WithFix("correct the model's name, or pick a model that the key may use")
	case health.Timeout:
		return health.Fail(reply.Cause, "%s did not reply in %s", m.host, formatDuration(m.Timeout)).
			WithFix("try again with a longer --timeout")
	case health.Redirected:
		address := maskedAddress(reply.RedirectURL, m.secrets.Found)
		return health.Fail(health.Protocol, "%s redirects to %s", m.host, address).
			WithFix("if you trust the new address, correct the model's base URL")
	case health.Unreachable:
		return fail("cannot be reached").WithFix("start the model's server, or correct its base URL")
	}
	return fail("does not answer as a model's API does").WithFix(`correct its base URL, which usually ends in "/v1"`)
}
