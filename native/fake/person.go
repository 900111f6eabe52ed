package fake

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
)

// Observation is what a client did with one tool call.
type Observation struct {
	// Withheld is set if the client did not offer the tool to the model.
	Withheld bool `json:"withheld"`
	// Asked is set if the client put a question to the person.
	Asked bool `json:"asked"`
	// Result is what the client told the model of the call, as JSON.
	Result string `json:"result"`
}

// person sits at a client as a person would. It sends one prompt for each line of a script, has the
// model answer that prompt with the line's tool call, and gives the same answer to every question.
type person struct {
	approves bool

	lock sync.Mutex
	// pendingCall is the line of the script that the model has yet to send.
	pendingCall string
	observation Observation
}

// conversation is a person's side of one client's protocol.
type conversation interface {
	start() error
	// prompt returns when the client has ended its turn.
	prompt(text string) error
}

// runPerson runs "fake person", which prints an Observation for each line of a script.
func runPerson(args []string) error {
	p := &person{}
	flags := flag.NewFlagSet("person", flag.ExitOnError)
	address := flags.String("model", "", "the address at which to serve the model")
	protocol := flags.String("protocol", "acp", `"acp", "app-server" or "stream-json"`)
	scriptFile := flags.String("script", "", "a file with a line for each call, as the model's -script has")
	logFile := flags.String("log", "", "a file to log the client's messages in")
	flags.BoolVar(&p.approves, "approve", false, "say yes to every question")
	_ = flags.Parse(args) // exits on an error

	script, err := os.ReadFile(*scriptFile)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		return err
	}
	defer listener.Close()
	go func() { _ = http.Serve(listener, &model{logFile: *logFile, chooseTurn: p.nextTurn}) }()

	client, err := startClient(flags.Args(), *logFile)
	if err != nil {
		return err
	}
	defer client.stop()
	return p.sendAll(p.conversationIn(*protocol, client), string(script))
}

func (p *person) conversationIn(protocol string, client *clientProcess) conversation {
	switch protocol {
	case "stream-json":
		return &streamConversation{person: p, client: client}
	case "app-server":
		return &appServerConversation{person: p, client: client}
	}
	return &acpConversation{person: p, client: client}
}

func (p *person) sendAll(talk conversation, script string) error {
	if err := talk.start(); err != nil {
		return err
	}
	for line := range strings.Lines(script) {
		observation, err := p.observe(talk, strings.TrimSpace(line))
		if err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
		if err := json.NewEncoder(os.Stdout).Encode(observation); err != nil {
			return err
		}
	}
	return nil
}

func (p *person) observe(talk conversation, call string) (Observation, error) {
	p.lock.Lock()
	p.pendingCall = call
	p.observation = Observation{}
	p.lock.Unlock()

	err := talk.prompt("go")

	p.lock.Lock()
	defer p.lock.Unlock()
	if err == nil && p.pendingCall != "" {
		err = errors.New("the client ended its turn without asking the model")
	}
	return p.observation, err
}

// noteQuestion records that the client asked, and returns the person's answer.
func (p *person) noteQuestion() (approves bool) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.observation.Asked = true
	return p.approves
}

// nextTurn answers the first request of a turn with the pending call, and takes its result from the second.
func (p *person) nextTurn(request modelRequest) turn {
	p.lock.Lock()
	defer p.lock.Unlock()
	// A request with no tools is for a title or the like.
	if len(request.offeredTools()) == 0 {
		return turn{}
	}
	if p.pendingCall == "" {
		if p.observation.Result == "" && !p.observation.Withheld {
			p.observation.Result = lastToolResult(request.body)
		}
		return turn{}
	}
	call := request.toolCall(p.pendingCall)
	// The model would settle for a tool whose name only ends as the script says, as "todowrite" does for "write".
	if !strings.HasPrefix(p.pendingCall, call.toolName+" ") {
		call = turn{}
	}
	p.pendingCall = ""
	p.observation.Withheld = !call.isToolCall()
	return call
}

// lastToolResult returns the last message of a request that holds a tool's result.
func lastToolResult(body []byte) string {
	var request struct{ Messages, Input, Contents []json.RawMessage }
	_ = json.Unmarshal(body, &request) // a malformed body has no result
	last := ""
	for _, messages := range [][]json.RawMessage{request.Messages, request.Input, request.Contents} {
		for _, message := range messages {
			if toolResultPattern.Match(message) {
				last = string(message)
			}
		}
	}
	return last
}
