package cli

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"ambit/core/api"
	"ambit/core/ledger"
	"ambit/core/manifest"
	"ambit/native/mcp"
	"ambit/native/ops"
	"ambit/readers/load"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// answers has a value of the type that each command prints under --json.
// It is nil for a command that speaks another program's protocol.
var answers = map[string]any{
	"ambit":               api.Readout{},
	"status":              api.Status{},
	"setup":               api.Setup{},
	"doctor --fix":        api.Fixes{},
	"add":                 api.Change{},
	"remove":              api.Change{},
	"enable":              api.Change{},
	"disable":             api.Change{},
	"export":              manifest.Manifest{},
	"diff":                api.Diff{},
	"import":              api.Import{},
	"doctor":              api.Doctor{},
	"compare":             api.Comparison{},
	"next":                api.Next{},
	"goal":                api.Goal{},
	"impact":              api.Impact{},
	"graph":               api.Graph{},
	"graph combos":        api.Combos{},
	"graph fragility":     api.Fragility{},
	"credentials":         api.Credentials{},
	"history":             api.History{},
	"web":                 webAddress{},
	"share":               ops.Shared{},
	"page":                api.Page{},
	"goal --matches":      api.Matches{},
	"where":               api.Locations{},
	"verify":              api.Verification{},
	"weigh":               api.Weights{},
	"incidents":           api.Incidents{},
	"incidents resolve":   api.Incidents{},
	"trust":               api.Trust{},
	"authority":           api.Authority{},
	"authority grant":     api.Authority{},
	"authority revoke":    api.Authority{},
	"can":                 api.Can{},
	"record":              api.Deficit{},
	"permissions":         api.Permissions{},
	"permissions allow":   api.Permissions{},
	"permissions ask":     api.Permissions{},
	"permissions deny":    api.Permissions{},
	"permissions remove":  api.Permissions{},
	"permissions test":    api.PermissionTest{},
	"permissions suggest": api.Suggestions{},
	"permissions accept":  api.RuleDrafts{},
	"permissions sync":    api.RuleDrafts{},
	"permissions import":  api.RuleImport{},
	"gate":                nil,
	"hook":                nil,
	"mcp":                 nil,
	"briefing":            api.Briefing{},
	"statusline":          api.Statusline{},
	"connect":             ops.Connection{},
	"disconnect":          ops.Connection{},
	"init-rules":          api.Edits{},
	"propose":             api.ProposalView{},
	"proposals":           api.Proposals{},
	"approve":             api.Proposals{},
	"reject":              api.Proposals{},
	"apply":               api.ApplyResult{},
	"rollback":            api.ApplyResult{},
	"notify":              ops.Notified{},
	"usage":               api.Usage{},
	"work":                api.Work{},
	"attention":           api.Attention{},
	"opportunities":       api.Opportunities{},
	"roi":                 api.ROI{},
	"audit":               api.Audit{},
	"audit --format otlp": ledger.Traces{},
	"budget":              api.Budgets{},
	"prices":              api.PriceList{},
	"prices import":       api.PriceImport{},
	"prices clear":        api.PriceList{},
	"budget set":          api.Budgets{},
	"budget clear":        api.Budgets{},
	"exec":                api.Receipt{},
	"run":                 api.RunResult{},
	"chat":                nil,
}

func TestEveryCommandHasItsAnswerPinned(t *testing.T) {
	for _, command := range everyCommand(Commands()) {
		name := strings.TrimPrefix(command.CommandPath(), "ambit ")
		if _, ok := answers[name]; !ok {
			t.Errorf("add %q to answers", name)
		}
	}
}

// The commands that answer for the sample must print the type that is pinned for them.
func TestPinnedAnswersAreThosePrinted(t *testing.T) {
	names := []string{
		"ambit", "status", "setup", "compare", "next", "goal", "impact", "graph", "graph combos", "graph fragility",
		"credentials", "history", "weigh", "authority", "can", "permissions", "briefing", "statusline",
		"proposals", "usage", "work", "attention", "opportunities", "roi", "audit", "budget",
	}
	arguments := map[string]string{"goal": "hosting", "impact": "mcp:playwright", "can": "payments"}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			commandLine := strings.TrimPrefix(name, "ambit") + " " + arguments[name] + " --demo --json"
			decoder := json.NewDecoder(runInProcess(t, commandLine))
			decoder.DisallowUnknownFields()
			answer := reflect.New(reflect.TypeOf(answers[name]))
			if err := decoder.Decode(answer.Interface()); err != nil {
				t.Error(err)
			}
		})
	}
}

// runInProcess runs a command on a machine that has no files, and returns its stdout.
func runInProcess(t *testing.T, commandLine string) io.Reader {
	var stdout bytes.Buffer
	a := &app{loader: load.New(), stdin: strings.NewReader(""), stdout: &stdout, stderr: io.Discard}
	root := a.rootCommand()
	root.SetArgs(strings.Fields(commandLine))
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	return &stdout
}

func TestJSONFieldsStayAsPromised(t *testing.T) {
	commandsByType := map[reflect.Type][]string{}
	for name, answer := range answers {
		if answer != nil {
			answerType := reflect.TypeOf(answer)
			commandsByType[answerType] = append(commandsByType[answerType], name)
		}
	}
	var sections []string
	for answerType, commands := range commandsByType {
		slices.Sort(commands)
		fields := jsonFields(answerType)
		sections = append(sections, "# "+strings.Join(commands, ", ")+"\n"+strings.Join(fields, "\n")+"\n")
	}
	slices.Sort(sections)
	compareGolden(t, "json.golden", []byte(strings.Join(sections, "\n")))
}

// jsonFields returns a sorted line for each path in the JSON of a type, such as ".steps[].id string".
func jsonFields(goType reflect.Type) []string {
	lister := fieldLister{enclosing: map[reflect.Type]string{}}
	lister.addValue(goType, "", "")
	slices.Sort(lister.lines)
	return lister.lines
}

type fieldLister struct {
	lines []string
	// enclosing has the path of each struct that is being listed, so that one which holds itself is listed once.
	enclosing map[reflect.Type]string
}

// addValue lists the value at path and all that it holds. note follows the JSON type on the value's own line.
func (l *fieldLister) addValue(goType reflect.Type, path, note string) {
	if goType.Kind() == reflect.Pointer {
		l.addValue(goType.Elem(), path, cmp.Or(note, ", or null"))
		return
	}
	if firstPath, ok := l.enclosing[goType]; ok {
		l.lines = append(l.lines, path+" as "+firstPath+note)
		return
	}
	jsonType := jsonTypeOf(goType)
	if path != "" {
		l.lines = append(l.lines, path+" "+jsonType+note)
	}
	switch {
	case jsonType == "array":
		l.addValue(goType.Elem(), path+"[]", "")
	case jsonType == "object" && goType.Kind() == reflect.Map:
		l.addValue(goType.Elem(), path+".*", "")
	case jsonType == "object":
		l.addFields(goType, path)
	}
}

func (l *fieldLister) addFields(structType reflect.Type, path string) {
	l.enclosing[structType] = path
	defer delete(l.enclosing, structType)
	for name, field := range encodedFields(structType) {
		note := ""
		if strings.Contains(field.Tag.Get("json"), ",omit") {
			note = ", optional"
		}
		l.addValue(field.Type, path+"."+name, note)
	}
}

func jsonTypeOf(goType reflect.Type) string {
	kind := goType.Kind()
	isBase64 := goType == reflect.TypeFor[[]byte]()
	marshalsText := goType.Implements(reflect.TypeFor[encoding.TextMarshaler]())
	marshalsJSON := goType.Implements(reflect.TypeFor[json.Marshaler]())
	switch {
	case kind == reflect.String, isBase64, marshalsText:
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Interface, marshalsJSON:
		return "any"
	case kind == reflect.Slice, kind == reflect.Array:
		return "array"
	case kind == reflect.Map, kind == reflect.Struct:
		return "object"
	}
	return "number"
}

// encodedFields returns the fields that encoding/json writes for a struct, by their JSON names.
// The fields of an embedded struct count as the outer one's, unless that has a field of the same name.
func encodedFields(structType reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	direct := map[string]reflect.StructField{}
	for field := range structType.Fields() {
		fieldType := field.Type
		if fieldType.Kind() == reflect.Pointer {
			fieldType = fieldType.Elem()
		}
		tagName, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		isFlattened := field.Anonymous && tagName == "" && fieldType.Kind() == reflect.Struct
		switch {
		case isFlattened:
			maps.Copy(fields, encodedFields(fieldType))
		case field.IsExported() && tagName != "-":
			direct[cmp.Or(tagName, field.Name)] = field
		}
	}
	maps.Copy(fields, direct)
	return fields
}

func TestMCPToolsStayAsPromised(t *testing.T) {
	compareGolden(t, "mcp-agent.golden", listTools(t, mcp.Server{}))
	compareGolden(t, "mcp-full.golden", listTools(t, mcp.Server{Full: true}))
}

// listTools returns the JSON of each tool that a server lists, one on a line.
func listTools(t *testing.T, server mcp.Server) []byte {
	const request = `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}` + "\n"
	replies, out := io.Pipe()
	go func() {
		err := server.Serve(t.Context(), strings.NewReader(request), out)
		out.CloseWithError(err)
	}()
	var reply struct {
		Result struct{ Tools []json.RawMessage }
	}
	if err := json.NewDecoder(replies).Decode(&reply); err != nil {
		t.Fatal(err)
	}
	var lines []byte
	for _, tool := range reply.Result.Tools {
		lines = fmt.Appendf(lines, "%s\n", tool)
	}
	return lines
}

// compareGolden compares got with a file in testdata. With -update, it first writes got to that file.
func compareGolden(t *testing.T, name string, got []byte) {
	t.Helper()
	file := "testdata/" + name
	if *update {
		if err := os.WriteFile(file, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	changes := diff.Diff(file, want, "now", got)
	if changes != nil {
		t.Errorf("%s\nA line that goes or changes breaks other people's programs. If lines are only added, run\n"+
			"\tgo test ./native/cli -run Promised -update", changes)
	}
}
