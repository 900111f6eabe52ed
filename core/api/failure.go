package api

import (
	"ambit/core/ledger"
	"ambit/core/node"
)

// ToolFailure answers: what kind of failure was that, and which capability does it count against?
type ToolFailure struct {
	Class ledger.FailureClass `json:"class"`
	// Capability is empty if the tool belongs to no capability.
	Capability node.ID `json:"capability"`
	Advice     string  `json:"advice"`
}

// ClassifyToolFailure classifies a failed tool call by its message. If capability is
// empty, the tool's name decides which capability the failure counts against.
func (m *Map) ClassifyToolFailure(tool, message, capability string) (ToolFailure, error) {
	failure := ToolFailure{Class: ledger.ClassifyFailure(message)}
	if capability == "" {
		failure.Capability = m.guessCapabilityOfTool(tool)
	} else {
		use, err := m.Use(capability)
		if err != nil {
			return ToolFailure{}, err
		}
		failure.Capability = use.Capability
	}
	failure.Advice = m.failureAdvice(failure.Capability)
	return failure, nil
}

func (m *Map) failureAdvice(capability node.ID) string {
	c := m.graph.Capability(capability)
	if c == nil {
		return "Name a capability to have it counted."
	}
	if c.Available() {
		return "It is configured; ambit_verify tells whether it works."
	}
	return "It cannot be used here; ambit_plan lists the steps to reach it."
}
