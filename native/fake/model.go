package fake

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"regexp"
	"strings"
	"sync/atomic"
)

// statusOverloaded is the HTTP status with which Anthropic's API asks a client to retry.
const statusOverloaded = 529

// toolResultPattern matches a tool result in a request to any of the four APIs.
var toolResultPattern = regexp.MustCompile(
	`"type":"(tool_result|function_call_output|custom_tool_call_output)"|"role":"tool"|"functionResponse":`)

// model is a fake model API that makes the tool calls of a script, and then answers with text.
// Each field up to requestCount is set by a flag, which newModel describes.
type model struct {
	scriptFile     string
	turnsFile      string
	usageFile      string
	logFile        string
	apiKey         string
	onlyRoute      string
	refusedOption  string
	knownModel     string
	errorStatus    int
	busyRequests   int
	noTools        bool
	wantsResponses bool
	requestCount   atomic.Int64
	// chooseTurn, if set, takes the place of the script.
	chooseTurn func(modelRequest) turn
}

func newModel(args []string) *model {
	m := &model{}
	flags := flag.NewFlagSet("model", flag.ExitOnError)
	flags.StringVar(&m.scriptFile, "script", "",
		"a file with a line for each call: the end of a tool's name, then its arguments")
	flags.StringVar(&m.turnsFile, "turns", "", "a file with a line for each request, as turns.go describes")
	flags.StringVar(&m.usageFile, "usage", "",
		"a JSON file with a list: the usage that Anthropic's API reports at each line of the script")
	flags.StringVar(&m.logFile, "log", "", "a file to log each request in")
	flags.StringVar(&m.apiKey, "key", "", "the API key to require")
	flags.StringVar(&m.onlyRoute, "only", "", `the only route to serve, such as "completions"`)
	flags.StringVar(&m.refusedOption, "refuse", "", "a request option to refuse as unsupported")
	flags.StringVar(&m.knownModel, "known", "", "the only model name to accept")
	flags.IntVar(&m.errorStatus, "status", 0, "refuse every request with this status")
	flags.IntVar(&m.busyRequests, "busy", 0, "be overloaded for this many requests")
	flags.BoolVar(&m.noTools, "no-tools", false, "never call a tool")
	flags.BoolVar(&m.wantsResponses, "wants-responses", false, "refuse tools on chat, as a reasoning model does")
	_ = flags.Parse(args) // exits on an error
	return m
}

// modelRequest holds the parts of a request, to any of the four APIs, that the fake reads.
type modelRequest struct {
	Model  string
	Stream bool
	Tools  []toolListItem
	// Input is the conversation in Responses, where an item can offer more tools.
	Input  []struct{ Tools []toolListItem }
	Effort string `json:"reasoning_effort"`

	body []byte
	// route is the last segment of the URL's path.
	route  string
	apiKey string
	// number counts the requests, from 1.
	number int64
}

// turn is what the model answers: a tool call if toolName is set, and otherwise replyText.
type turn struct {
	id        string
	model     string
	toolName  string
	namespace string
	// isFreeform is set for a tool that takes one raw text. Its arguments are that text, as a JSON string.
	isFreeform bool
	arguments  json.RawMessage
	// usage, if set, is reported in place of the usual counts.
	usage object
	// text, if set, takes the place of replyText.
	text string
	// ending, if set, is how the turn ends in place of the usual way.
	ending ending
	// extraInput is added to the prompt's tokens.
	extraInput int
}

func (t turn) isToolCall() bool { return t.toolName != "" }

func (t turn) replyText() string { return cmp.Or(t.text, replyText) }

// apiError is a refusal, in the fields that OpenAI's API gives one.
type apiError struct {
	status  int
	code    string
	param   string
	message string
	// retryNow adds a Retry-After header of 0, so that a test does not wait.
	retryNow bool
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request := readModelRequest(r)
	appendLine(m.logFile, "%s key=%s %s", r.URL.Path, request.apiKey, request.body)
	if answer, isServed := serviceAnswer(request); isServed {
		reply{whole: answer}.writeWhole(w)
		return
	}
	request.number = m.requestCount.Add(1)

	encode := encoderFor(request.route)
	if encode == nil || (m.onlyRoute != "" && request.route != m.onlyRoute) {
		http.NotFound(w, r)
		return
	}
	if refusal, refused := m.refusalFor(request); refused {
		refusal.write(w)
		return
	}
	answer := m.nextTurn(request)
	answer.id = fmt.Sprint(request.number)
	answer.model = request.Model
	answer.usage = m.usageFor(request)
	if request.Stream || strings.Contains(request.route, ":stream") {
		encode(answer).endedAs(answer.ending, request.route).writeStream(w)
		if answer.ending == hangs {
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}
		return
	}
	encode(answer).writeWhole(w)
}

func readModelRequest(r *http.Request) modelRequest {
	bearerToken := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	request := modelRequest{
		route:  path.Base(r.URL.Path),
		apiKey: cmp.Or(r.Header.Get("X-Api-Key"), bearerToken),
	}
	request.body, _ = io.ReadAll(r.Body)
	_ = json.Unmarshal(request.body, &request) // a malformed body is answered like an empty one
	return request
}

// refusalFor returns the error with which the flags say to answer a request, if there is one.
func (m *model) refusalFor(request modelRequest) (apiError, bool) {
	hasToolsOnChat := request.route == "completions" && request.Tools != nil && request.Effort != "none"
	switch {
	case m.errorStatus != 0:
		return apiError{status: m.errorStatus, message: http.StatusText(m.errorStatus)}, true
	case request.number <= int64(m.busyRequests):
		return apiError{status: statusOverloaded, message: "Overloaded", retryNow: true}, true
	case m.apiKey != "" && request.apiKey != m.apiKey:
		return apiError{
			status:  http.StatusUnauthorized,
			code:    "invalid_api_key",
			message: "Wrong key: " + request.apiKey,
		}, true
	case m.knownModel != "" && request.Model != m.knownModel:
		return apiError{
			status:  http.StatusNotFound,
			code:    "model_not_found",
			message: "There is no model " + request.Model,
		}, true
	case m.refusedOption != "" && strings.Contains(string(request.body), `"`+m.refusedOption+`":`):
		return apiError{
			status:  http.StatusBadRequest,
			code:    "unsupported_parameter",
			param:   m.refusedOption,
			message: "That option is not supported",
		}, true
	case m.wantsResponses && hasToolsOnChat:
		return apiError{status: http.StatusBadRequest, message: "Function tools need /v1/responses"}, true
	}
	return apiError{}, false
}

func (e apiError) write(w http.ResponseWriter) {
	if e.retryNow {
		w.Header().Set("Retry-After", "0")
	}
	w.WriteHeader(e.status)
	_ = json.NewEncoder(w).Encode(object{"error": object{"message": e.message, "code": e.code, "param": e.param}})
}

// nextTurn returns the script's next tool call. The number of tool results in the request says how
// many lines are done. After the last line, or if the tool is not offered, the turn is text.
func (m *model) nextTurn(request modelRequest) turn {
	if m.chooseTurn != nil {
		return m.chooseTurn(request)
	}
	if m.turnsFile != "" {
		return m.turnFromFile(request)
	}
	script := m.scriptLines()
	if request.linesDone() >= len(script) || m.noTools {
		return turn{}
	}
	return request.toolCall(script[request.linesDone()])
}

func (r modelRequest) linesDone() int { return len(toolResultPattern.FindAll(r.body, -1)) }

// usageFor returns the item of the -usage file for a request, or nil.
func (m *model) usageFor(request modelRequest) object {
	var usages []object
	text, _ := os.ReadFile(m.usageFile) // without the file, the list stays empty
	if json.Unmarshal(text, &usages) != nil || request.linesDone() >= len(usages) {
		return nil
	}
	return usages[request.linesDone()]
}

// toolCall returns the call that a line of a script stands for, or a turn of text if its tool is not offered.
func (r modelRequest) toolCall(line string) turn {
	nameSuffix, arguments, _ := strings.Cut(line, " ")
	tool, isOffered := findTool(r.offeredTools(), nameSuffix)
	if !isOffered {
		return turn{}
	}
	return turn{
		toolName:   tool.Name,
		namespace:  tool.Namespace,
		isFreeform: tool.isFreeform,
		arguments:  json.RawMessage(arguments),
	}
}

// scriptLines returns the lines of the -script file or, if that cannot be read, one call of ping.
func (m *model) scriptLines() []string {
	text, err := os.ReadFile(m.scriptFile)
	if err != nil {
		return []string{`ping {"word": "ready"}`}
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}
