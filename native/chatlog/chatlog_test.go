package chatlog

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"testing"
)

// A release has saved chats like this one, so it must always open.
func TestAChatOfFormatOneOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	chat, err := parse("1.jsonl", data)
	if err != nil || chat.Damage != nil || len(chat.Messages) != 3 || len(chat.Checkpoints) != 1 {
		t.Fatalf("got %+v, %v", chat, err)
	}
	if chat.Messages[0].Text != "A summary." || chat.Messages[1].Calls[0].Result.Text != "Written." {
		t.Errorf("the messages are %+v", chat.Messages)
	}
	if chat.Spend.Dollars != 0.25 || chat.Spend.Output != 50 {
		t.Errorf("the spend is %+v", chat.Spend)
	}
	if restored, err := chat.Checkpoints[0].Undo([]byte("one\nnew\n")); string(restored) != "one\nold\n" {
		t.Errorf("the undo gives %q, %v", restored, err)
	}
}

func TestAnUndoGivesEveryByteBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	file := func() []byte {
		data := []byte{}
		for range random.IntN(12) {
			data = append(data, "ab\n\n\r\x00"[random.IntN(6)])
		}
		return data
	}
	for range 5000 {
		before := file()
		after := file()
		restored, err := NewCheckpoint("file", before, after).Undo(after)
		if err != nil || restored == nil || !bytes.Equal(restored, before) {
			t.Fatalf("from %q to %q and back gives %q, %v", before, after, restored, err)
		}
	}
}

func TestAnUndoLosesNoLaterChange(t *testing.T) {
	edit := NewCheckpoint("file", []byte("a\nold\nz\n"), []byte("a\nnew\nz\n"))
	creation := NewCheckpoint("file", nil, []byte("new\n"))
	tests := []struct {
		checkpoint Checkpoint
		current    string
	}{
		{edit, "a\nnewer\nz\n"},
		{edit, "a\nrenew\nz\n"},
		{edit, "new\na\nnew\nz\n"},
		{creation, "new\nmine\n"},
	}
	for _, test := range tests {
		if restored, err := test.checkpoint.Undo([]byte(test.current)); !errors.Is(err, ErrChanged) {
			t.Errorf("%q became %q", test.current, restored)
		}
	}
}
