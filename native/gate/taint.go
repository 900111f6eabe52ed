package gate

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ambit/core/authority"
	"ambit/native/files"
)

// taintStore keeps the hashes of the phrases in one conversation's web and MCP results, and
// of the commands that it has run. It has a file for each hour, so that forgetting is removing a file.
type taintStore struct {
	// dir is empty where there is no home folder, and nothing is kept then.
	dir     string
	session string
}

const (
	hoursKept = 24
	hashSize  = 8
	// quickResultSize is how much of a result is stored well before any runtime stops a hook.
	quickResultSize = 2 << 20
)

func (g *Gate) taintStore(session string) taintStore {
	state := g.Machine.StateDir()
	if state == "" {
		return taintStore{}
	}
	return taintStore{dir: filepath.Join(state, "taint"), session: session}
}

// RecordResult keeps the hashes of a web or MCP result, for the taint check of the conversation's later commands.
func (g *Gate) RecordResult(session string, call authority.Call, texts []string) error {
	policy := authority.Policy{World: g.World()}
	if policy.IsAboutProjectFiles(call) {
		return nil
	}
	store := g.taintStore(session)
	// A runtime may stop the hook before it is done with a huge result, so the start is stored first.
	if start, isCut := firstBytes(texts, quickResultSize); isCut {
		if err := store.add(start); err != nil {
			return err
		}
	}
	return store.add(texts)
}

// RecordRun keeps the hashes of the commands in a call that has run, so that the taint check passes them from then on.
func (g *Gate) RecordRun(session string, call authority.Call) error {
	if call.Command == "" {
		return nil
	}
	policy := authority.Policy{World: g.World(), Session: session}
	return g.taintStore(session).addHashes(policy.RunHashes(call))
}

// firstBytes returns the texts that fit in size bytes, the last of them perhaps in part.
func firstBytes(texts []string, size int) (start []string, isCut bool) {
	for i, text := range texts {
		if len(text) > size {
			return append(slices.Clone(texts[:i]), text[:size]), true
		}
		size -= len(text)
	}
	return texts, false
}

// filePrefix starts the name of each of the conversation's files. The hour follows it.
func (s taintStore) filePrefix() string {
	sum := sha256.Sum256([]byte(s.session))
	return hex.EncodeToString(sum[:hashSize]) + "-"
}

func currentHour() int64 { return time.Now().Unix() / int64(time.Hour/time.Second) }

// pruneAndList removes every conversation's old files, and returns what is left of this one's.
func (s taintStore) pruneAndList() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	// The folder is made with the first result.
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	prefix := s.filePrefix()
	var own []string
	for _, entry := range entries {
		file := filepath.Join(s.dir, entry.Name())
		_, hourText, _ := strings.Cut(entry.Name(), "-")
		hour, err := strconv.ParseInt(hourText, 10, 64)
		switch {
		case err != nil:
		case hour <= currentHour()-hoursKept:
			_ = os.Remove(file) // the next hook tries again
		case strings.HasPrefix(entry.Name(), prefix):
			own = append(own, file)
		}
	}
	return own, nil
}

func (s taintStore) add(texts []string) error {
	var hashes []uint64
	for _, text := range texts {
		hashes = append(hashes, authority.PhraseHashes(s.session, text)...)
	}
	return s.addHashes(hashes)
}

func (s taintStore) addHashes(hashes []uint64) error {
	if _, err := s.pruneAndList(); err != nil {
		return err
	}
	// Results repeat themselves, and every later shell call reads all that is kept.
	slices.Sort(hashes)
	var data []byte
	for _, hash := range slices.Compact(hashes) {
		data = binary.LittleEndian.AppendUint64(data, hash)
	}
	if data == nil || s.dir == "" {
		return nil
	}
	return files.Append(filepath.Join(s.dir, s.filePrefix()+strconv.FormatInt(currentHour(), 10)), data)
}

// Among returns those of hashes that the store has.
func (s taintStore) Among(hashes []uint64) ([]uint64, error) {
	// A table of the wanted hashes' low bits rules out most of a file without a search.
	const tableSize = 1 << 12
	var mayBeWanted [tableSize]bool
	wanted := make(map[uint64]bool, len(hashes))
	for _, hash := range hashes {
		mayBeWanted[hash%tableSize] = true
		wanted[hash] = true
	}
	stored, err := s.pruneAndList()
	if err != nil {
		return nil, err
	}
	var found []uint64
	for _, file := range stored {
		data, err := os.ReadFile(file)
		// Another hook may just have pruned it.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for start := 0; start+hashSize <= len(data); start += hashSize {
			hash := binary.LittleEndian.Uint64(data[start:])
			if mayBeWanted[hash%tableSize] && wanted[hash] {
				delete(wanted, hash)
				found = append(found, hash)
			}
		}
	}
	return found, nil
}
