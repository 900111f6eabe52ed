package cli

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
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
	"github.com/spf13/cobra"

	"ambit/core/api"
	"ambit/core/authority"
	"ambit/core/ledger"
	"ambit/native/mcp"
	"ambit/native/ops"
	"ambit/readers/load"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// answers has what each command prints under --json. nil is for one that speaks another program's protocol.
func answers() map[string]any {
	return map[string]any{
		"ambit": api.Readout{}, "status": api.Status{}, "setup": api.Setup{}, "next": api.Next{}, "goal": api.Goal{}, "impact": api.Impact{},
		"graph": api.Graph{}, "graph combos": api.Combos{}, "graph fragility": api.Fragility{},
		"credentials": api.Credentials{}, "history": api.History{}, "web": serving{}, "share": ops.Shared{}, "page": api.Page{}, "goal --matches": api.Matches{}, "where": api.Locations{},
		"verify": api.Verification{}, "weigh": api.Weights{}, "incidents": api.Incidents{}, "incidents resolve": api.Incidents{}, "trust": api.Trust{},
		"authority": api.Authority{}, "authority grant": api.Authority{}, "authority revoke": api.Authority{}, "can": api.Can{}, "record": api.Deficit{},
		"permissions": api.Permissions{}, "permissions allow": api.Permissions{}, "permissions ask": api.Permissions{}, "permissions deny": api.Permissions{},
		"permissions remove": api.Permissions{}, "permissions test": authority.Verdict{},
		"gate": nil, "hook": nil, "mcp": nil, "briefing": api.Briefing{}, "statusline": api.Statusline{},
		"connect": ops.Connection{}, "disconnect": ops.Connection{}, "init-rules": api.Edits{},
		"propose": api.ProposalView{}, "proposals": api.Proposals{}, "approve": api.Proposals{}, "reject": api.Proposals{},
		"apply": api.ApplyResult{}, "rollback": api.ApplyResult{}, "notify": ops.Notified{},
		"usage": api.Usage{}, "work": api.Work{}, "attention": api.Attention{}, "opportunities": api.Opportunities{}, "roi": api.ROI{},
		"audit": api.Audit{}, "audit --format otlp": ledger.Traces{}, "budget": api.Budgets{}, "budget set": api.Budgets{}, "budget clear": api.Budgets{},
		"exec": api.Receipt{}, "run": api.RunResult{},
	}
}

func TestEveryCommandHasItsAnswerPinned(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		name := strings.TrimPrefix(command.CommandPath(), "ambit ")
		if _, pinned := answers()[name]; !pinned {
			t.Errorf("add %q to answers", name)
		}
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit((&app{}).root())
}

// The commands that answer for the sample must print the type that is pinned for them.
func TestPinnedAnswersAreThosePrinted(t *testing.T) {
	asked := map[string]string{"goal": "hosting", "impact": "mcp:playwright", "can": "payments", "graph combos": "", "graph fragility": ""}
	for name := range strings.FieldsSeq(`ambit status setup next graph credentials history weigh authority permissions
		briefing statusline proposals usage work attention opportunities roi audit budget`) {
		asked[name] = ""
	}
	for name, argument := range asked {
		var out bytes.Buffer
		root := (&app{loader: load.New(), stdin: strings.NewReader(""), stdout: &out, stderr: io.Discard}).root()
		root.SetArgs(strings.Fields(strings.TrimPrefix(name, "ambit") + " " + argument + " --demo --json"))
		decoder := json.NewDecoder(&out)
		decoder.DisallowUnknownFields()
		if err := errors.Join(root.Execute(), decoder.Decode(reflect.New(reflect.TypeOf(answers()[name])).Interface())); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestJSONFieldsStayAsPromised(t *testing.T) {
	commands := map[reflect.Type][]string{}
	for _, name := range slices.Sorted(maps.Keys(answers())) {
		if answer := reflect.TypeOf(answers()[name]); answer != nil {
			commands[answer] = append(commands[answer], name)
		}
	}
	var sections []string
	for answer, names := range commands {
		lines := fieldsOf(answer, "", "", map[reflect.Type]string{})
		slices.Sort(lines)
		sections = append(sections, "# "+strings.Join(names, ", ")+"\n"+strings.Join(lines, "\n")+"\n")
	}
	slices.Sort(sections)
	golden(t, "json.golden", []byte(strings.Join(sections, "\n")))
}

// fieldsOf lists the path and JSON type of all that a value of type t may hold.
// above has the structs on the way to it, so that one that holds itself ends.
func fieldsOf(t reflect.Type, path, note string, above map[reflect.Type]string) (lines []string) {
	line := func(kind string) []string { return []string{path + " " + kind + note} }
	switch kind := t.Kind(); {
	case kind == reflect.Pointer && note == "":
		return fieldsOf(t.Elem(), path, ", or null", above)
	case kind == reflect.Pointer:
		return fieldsOf(t.Elem(), path, note, above)
	case kind == reflect.String, t == reflect.TypeFor[[]byte](), t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return line("string")
	case kind == reflect.Bool:
		return line("boolean")
	case kind == reflect.Interface, t.Implements(reflect.TypeFor[json.Marshaler]()):
		return line("any")
	case kind == reflect.Slice, kind == reflect.Array:
		return append(line("array"), fieldsOf(t.Elem(), path+"[]", "", above)...)
	case kind == reflect.Map:
		return append(line("object"), fieldsOf(t.Elem(), path+".*", "", above)...)
	case kind != reflect.Struct:
		return line("number")
	}
	if first, again := above[t]; again {
		return line("as " + first)
	}
	above[t] = path
	defer delete(above, t)
	if path != "" {
		lines = line("object")
	}
	for name, field := range encodedFields(t) {
		note := ""
		if strings.Contains(field.Tag.Get("json"), ",omit") {
			note = ", optional"
		}
		lines = append(lines, fieldsOf(field.Type, path+"."+name, note, above)...)
	}
	return lines
}

// encodedFields goes by encoding/json: an embedded struct lends the fields that the outer one lacks.
func encodedFields(t reflect.Type) map[string]reflect.StructField {
	lent, own := map[string]reflect.StructField{}, map[string]reflect.StructField{}
	for field := range t.Fields() {
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous && inner.Kind() == reflect.Struct:
			maps.Copy(lent, encodedFields(inner))
		case name == "-", !field.IsExported():
		case name == "":
			own[field.Name] = field
		default:
			own[name] = field
		}
	}
	maps.Copy(lent, own)
	return lent
}

func TestMCPToolsStayAsPromised(t *testing.T) {
	for profile, full := range map[string]bool{"agent": false, "full": true} {
		replies, out := io.Pipe()
		go func() {
			server := mcp.Server{Full: full}
			out.CloseWithError(server.Serve(t.Context(), strings.NewReader(`{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`+"\n"), out))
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
		golden(t, "mcp-"+profile+".golden", lines)
	}
}

func golden(t *testing.T, name string, got []byte) {
	t.Helper()
	name = "testdata/" + name
	if *update {
		if err := os.WriteFile(name, got, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if changes := diff.Diff(name, want, "now", got); changes != nil {
		t.Errorf("%s\nA line that goes or changes breaks other people's programs. If lines are only added, run\n\tgo test ./native/cli -run Promised -update", changes)
	}
}
