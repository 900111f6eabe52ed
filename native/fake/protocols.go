package fake

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// This file speaks the protocols through which an editor drives an agent client, and hears its questions.

// clientProcess is a client that exchanges lines of JSON on its standard streams.
type clientProcess struct {
	command *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Reader
	logFile string
	lastID  int
}

func startClient(argv []string, logFile string) (*clientProcess, error) {
	command := exec.Command(argv[0], argv[1:]...)
	command.Stderr = os.Stderr
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	client := &clientProcess{command: command, stdin: stdin, stdout: bufio.NewReader(stdout), logFile: logFile}
	return client, command.Start()
}

// stop gives the client a moment to finish its logs.
func (c *clientProcess) stop() {
	_ = c.stdin.Close()
	timer := time.AfterFunc(2*time.Second, func() { _ = c.command.Process.Kill() })
	defer timer.Stop()
	_, _ = c.command.Process.Wait() // how it ends says nothing of the calls
}

func (c *clientProcess) send(message object) error { return json.NewEncoder(c.stdin).Encode(message) }

// clientMessage holds the fields of a message, in any of the protocols, that the person reads.
type clientMessage struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Options []struct{ OptionID, Kind string }
	}
	Result json.RawMessage
	Error  json.RawMessage

	Type      string
	RequestID string `json:"request_id"`
	Request   struct{ Input json.RawMessage }
}

func (c *clientProcess) receive() (clientMessage, error) {
	for {
		line, err := c.stdout.ReadBytes('\n')
		if err != nil {
			return clientMessage{}, fmt.Errorf("the client ended: %w", err)
		}
		appendLine(c.logFile, "%s", strings.TrimSpace(string(line)))
		var message clientMessage
		if json.Unmarshal(line, &message) == nil {
			return message, nil
		}
	}
}

// answerer returns the result for a request that the client makes.
type answerer func(clientMessage) object

// call makes a JSON-RPC request, and decodes its result into result, which may be nil.
func (c *clientProcess) call(method string, params object, answer answerer, result any) error {
	c.lastID++
	id := fmt.Sprint(c.lastID)
	if err := c.send(object{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	reply, err := c.waitFor(answer, func(m clientMessage) bool { return m.Method == "" && string(m.ID) == id })
	switch {
	case err != nil:
		return err
	case reply.Error != nil:
		return errors.New(method + ": " + string(reply.Error))
	case result == nil:
		return nil
	}
	return json.Unmarshal(reply.Result, result)
}

// waitFor answers the client's JSON-RPC requests until it sends a message that isWanted accepts.
func (c *clientProcess) waitFor(answer answerer, isWanted func(clientMessage) bool) (clientMessage, error) {
	for {
		message, err := c.receive()
		if err != nil || isWanted(message) {
			return message, err
		}
		if message.Method == "" || message.ID == nil {
			continue
		}
		if err := c.send(object{"jsonrpc": "2.0", "id": message.ID, "result": answer(message)}); err != nil {
			return message, err
		}
	}
}

// acpConversation speaks the Agent Client Protocol.
type acpConversation struct {
	person  *person
	client  *clientProcess
	session struct{ SessionID string }
}

func (a *acpConversation) start() error {
	hello := object{"protocolVersion": 1, "clientCapabilities": object{}}
	if err := a.client.call("initialize", hello, a.answer, nil); err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	return a.client.call("session/new", object{"cwd": dir, "mcpServers": []object{}}, a.answer, &a.session)
}

func (a *acpConversation) prompt(text string) error {
	params := object{"sessionId": a.session.SessionID, "prompt": []object{{"type": "text", "text": text}}}
	return a.client.call("session/prompt", params, a.answer, nil)
}

func (a *acpConversation) answer(request clientMessage) object {
	if request.Method != "session/request_permission" {
		return object{}
	}
	kind := "reject_once"
	if a.person.noteQuestion() {
		kind = "allow_once"
	}
	for _, option := range request.Params.Options {
		if option.Kind == kind {
			return object{"outcome": object{"outcome": "selected", "optionId": option.OptionID}}
		}
	}
	return object{"outcome": object{"outcome": "cancelled"}}
}

// appServerConversation speaks to "codex app-server".
type appServerConversation struct {
	person  *person
	client  *clientProcess
	started struct{ Thread struct{ ID string } }
}

func (a *appServerConversation) start() error {
	hello := object{"clientInfo": object{"name": "person", "version": "1"}}
	if err := a.client.call("initialize", hello, a.answer, nil); err != nil {
		return err
	}
	if err := a.client.send(object{"method": "initialized"}); err != nil {
		return err
	}
	return a.client.call("thread/start", object{}, a.answer, &a.started)
}

func (a *appServerConversation) prompt(text string) error {
	params := object{"threadId": a.started.Thread.ID, "input": []object{{"type": "text", "text": text}}}
	if err := a.client.call("turn/start", params, a.answer, nil); err != nil {
		return err
	}
	_, err := a.client.waitFor(a.answer, func(m clientMessage) bool { return m.Method == "turn/completed" })
	return err
}

func (a *appServerConversation) answer(clientMessage) object {
	answer := "decline"
	if a.person.noteQuestion() {
		answer = "accept"
	}
	// A question about a command or a patch takes "decision", and one about a server's tool takes "action".
	return object{"decision": answer, "action": answer, "content": object{}}
}

// streamConversation speaks Claude Code's "stream-json".
type streamConversation struct {
	person *person
	client *clientProcess
}

func (s *streamConversation) start() error { return nil }

func (s *streamConversation) prompt(text string) error {
	err := s.client.send(object{"type": "user", "message": object{"role": "user", "content": text}})
	for err == nil {
		var message clientMessage
		message, err = s.client.receive()
		switch message.Type {
		case "result":
			return nil
		case "control_request":
			err = s.client.send(object{"type": "control_response", "response": s.answer(message)})
		}
	}
	return err
}

func (s *streamConversation) answer(request clientMessage) object {
	// These are the words with which the terminal tells the model of a refusal.
	answer := object{"behavior": "deny", "message": "The user doesn't want to proceed with this tool use."}
	if s.person.noteQuestion() {
		answer = object{"behavior": "allow", "updatedInput": request.Request.Input}
	}
	return object{"subtype": "success", "request_id": request.RequestID, "response": answer}
}
