//go:build real

package real_test

import (
	"encoding/json"
	"image"
	"image/png"
	"strings"
	"testing"

	"ambit/core/api"
)

// llamaScript runs commands in a jail beside a llama-server that has the tiny model, and a window of 16384 tokens.
const llamaScript = `llama-server --model ../tiny.gguf --port 8000 --ctx-size 16384 --parallel 1 --threads 1 \
	--api-key llama-key-1 --no-warmup >../server.log 2>&1 &
until curl --silent --fail --output /dev/null http://127.0.0.1:8000/health; do kill -0 $!; sleep 0.1; done
export KEY=llama-key-1
`

func TestAgainstLlamaServer(t *testing.T) {
	t.Parallel()
	j := newJail(t)
	j.write("tiny.gguf", string(tinyModel()))
	j.write("app/note.txt", "The tide is high.\n")
	j.write("long.txt", strings.Repeat("word ", 5000))
	j.write("app/shot.png", tinyPicture(t))
	j.write(".config/ambit/ambit.toml", "[agent]\nprovider = 'custom'\nmodel = 'tiny'\napi_key_env = 'KEY'\n")
	j.run(llamaScript + `
		run() { name=$1; shift; ambit run --json "$@" >../$name.json 2>../$name.err || :; }
		for api in chat responses messages; do
			run $api --api $api "read the note"
			run $api-overflow --api $api - <../long.txt
		done
		run picture "look at @shot.png"
		KEY=wrong-key-1 run key "read the note"`)

	resultOf := func(name string) (result api.RunResult) {
		if err := json.Unmarshal([]byte(j.read(name+".json")), &result); err != nil {
			t.Fatalf("%s: %v\n%s", name, err, j.read(name+".err"))
		}
		return result
	}
	for _, name := range []string{"chat", "responses", "messages", "picture"} {
		result := resultOf(name)
		isRead := len(result.Steps) == 1 && result.Steps[0].Command == "read note.txt"
		if !result.Done || !isRead || result.Reply != tinyAnswer || result.Output == 0 || result.CacheRead == 0 {
			t.Errorf("%s: got %+v\n%s", name, result, j.read(name+".err"))
		}
	}
	if warned := j.read("picture.err"); !strings.Contains(warned, "refused a picture") {
		t.Errorf("a model that cannot see got no warning: %s", warned)
	}
	failures := map[string]string{
		"chat-overflow":      "the context window is full",
		"responses-overflow": "the context window is full",
		"messages-overflow":  "the context window is full",
		"key":                "HTTP 401",
	}
	for name, want := range failures {
		result := resultOf(name)
		if result.Done || !strings.Contains(result.Reason, want) || strings.Contains(j.read(name+".err"), "again") {
			t.Errorf("%s: got %+v\n%s", name, result, j.read(name+".err"))
		}
	}
}

func tinyPicture(t *testing.T) string {
	var encoded strings.Builder
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	return encoded.String()
}
