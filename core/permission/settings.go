package permission

import (
	"cmp"
	"slices"
	"strings"

	"ambit/core/rule"
)

// Language is one way in which runtimes decide, with the rules of one runtime.
type Language interface {
	// Predict gets a file's path as an absolute one.
	Predict(call Call) Prediction
}

// Settings is all that one runtime's files say of its permissions in one folder.
type Settings struct {
	Language Language
	Folders  Folders
	// IsDocumented is set if Ambit knows the language from documentation, and has not held it against the client.
	IsDocumented bool

	Mode Setting
	// HeadlessMode is the mode in which a session without a terminal starts, if that is not Mode.
	HeadlessMode string
	// Sandbox has no Value if there is none.
	Sandbox Setting
	// IsProjectTrusted is set if the person has told the runtime that they trust this project.
	IsProjectTrusted bool
	// OnceTrusted is set if some of the project's settings wait for that. It has the settings as they will be then.
	OnceTrusted *Settings
	// Failure, if it has a Value, says why the runtime does not start.
	Failure Setting

	// Rules lists the rules that are in effect.
	Rules []*Rule
	// Problems lists the mistakes that show in the files themselves. Lint adds those that show in predictions.
	Problems []Problem
	Servers  []Server
	// ImpliedServers are patterns for the servers that the runtime may have, though no config here declares them.
	ImpliedServers []string

	Gate Gate
	// Hooks lists the hooks, other than Ambit's, that may decide a call.
	Hooks []Hook

	// Translate, if set, writes one of Ambit's rules in the runtime's language.
	// Its error says why that cannot be done. Nothing has checked the result yet.
	Translate func(Wish) (Translation, error)
}

// Setting is a mode or the like, and where it is set.
type Setting struct {
	Value string `json:"value"`
	Place
}

// Server is an MCP server of a runtime.
type Server struct {
	Name string
	// NameInRules is set where the runtime's rules know the server by another name.
	NameInRules string
	Place
	// Off says why the runtime does not load it, if it does not.
	Off string
	// Offers reports whether the runtime passes one of its tools on to the model.
	Offers func(tool string) bool
}

// Gate is the state of Ambit's gate in a runtime.
type Gate struct {
	// Place has no File unless the gate is installed.
	Place
	// Off says why the runtime does not run the gate, though it is installed.
	Off string
	// IsSupported is set if the gate could be installed, and CanAsk if the runtime would show its questions.
	IsSupported bool
	CanAsk      bool
	// Sees reports whether the runtime would hand a call to the gate. It is nil unless the gate is live.
	Sees func(Call) bool
}

// IsLive reports whether the runtime runs the gate before each call.
func (g Gate) IsLive() bool { return g.File != "" && g.Off == "" }

// Hook is a program that a runtime lets decide about calls.
type Hook struct {
	Place
	// Sees reports whether the runtime would run the hook for a call.
	Sees func(Call) bool
	// AnswersPrompts is set if it runs only where the runtime would ask.
	AnswersPrompts bool
}

// Predict says what the runtime would do with a call, by its own files alone.
func (s *Settings) Predict(call Call) Prediction {
	if s.Failure.Value != "" {
		return BySetting(Unknown, s.Failure, s.Failure.Value)
	}
	prediction := s.PredictWithoutHooks(call)
	if prediction.Decision == Deny || prediction.Decision == Unknown {
		return prediction
	}
	for _, hook := range s.Hooks {
		if hook.AnswersPrompts && prediction.Decision != Ask || !hook.Sees(call) {
			continue
		}
		return Prediction{
			Decision: Unknown,
			Reason:   "another hook may decide; without it, " + prediction.Reason,
			Place:    hook.Place,
			Usual:    prediction.Decision,
		}
	}
	return prediction
}

// PredictWithoutHooks is Predict for a runtime in which no other hook steps in.
func (s *Settings) PredictWithoutHooks(call Call) Prediction {
	switch call.Kind {
	case rule.Read, rule.Edit:
		call.Subject = s.Folders.Absolute(call.Subject)
	case rule.Server:
		if refusal, isWithheld := s.withheld(call); isWithheld && !call.WasMade {
			return refusal
		}
		if server := s.Server(call.Server); server != nil {
			call.Server = cmp.Or(server.NameInRules, server.Name)
		}
	}
	return s.Language.Predict(call)
}

// withheld is the prediction for an MCP tool that the model never gets.
func (s *Settings) withheld(call Call) (refusal Prediction, isWithheld bool) {
	server := s.Server(call.Server)
	switch {
	case server == nil:
		// A rule about the server shows that the person has it, from their account or by a flag.
		isNamed := strings.Contains(s.Language.Predict(call).Rule.Text(), call.Server)
		return ByDefault(Deny, "none of its configs has this server"), !isNamed
	case server.Off != "":
		return Prediction{Decision: Deny, Reason: "the server is off: " + server.Off, Place: server.Place}, true
	case !server.Offers(call.Subject):
		if byRule := s.Language.Predict(call); byRule.Decision == Deny {
			return byRule, true
		}
		return Prediction{Decision: Deny, Reason: "the tool is kept from the model", Place: server.Place}, true
	}
	return Prediction{}, false
}

// VoidingProblems returns the mistakes for which the runtime ignores a whole file, or does not start.
func (s *Settings) VoidingProblems() []Problem {
	return slices.DeleteFunc(slices.Clone(s.Problems), func(problem Problem) bool { return problem.Code != VoidsFile })
}

// Server returns the server with a name, or nil. It prefers one that is on.
func (s *Settings) Server(name string) *Server {
	index := slices.IndexFunc(s.Servers, func(server Server) bool { return server.Name == name && server.Off == "" })
	if index < 0 {
		index = slices.IndexFunc(s.Servers, func(server Server) bool { return server.Name == name })
	}
	if index < 0 {
		return nil
	}
	return &s.Servers[index]
}
