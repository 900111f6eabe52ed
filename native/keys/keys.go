// Package keys keeps the keys of model providers that a person has typed into "ambit chat".
// Each is a private file, named for the provider and the address that it may be sent to.
package keys

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"ambit/core/secret"
	"ambit/native/files"
	"ambit/readers/doc"
	"ambit/readers/host"
)

// Store is the folder of saved keys.
type Store struct {
	// dir is empty where there is no home folder. Such a store holds nothing.
	dir string
}

// Open returns a machine's store. It touches no file.
func Open(m host.Machine) Store {
	if m.AgentDir() == "" {
		return Store{}
	}
	return Store{dir: filepath.Join(m.AgentDir(), "keys")}
}

// File returns the file for a provider's key at an address. Two addresses share
// a key only if they have the same scheme, host and port.
func (s Store) File(provider, address string) string {
	origin := "invalid"
	if parsed, err := url.Parse(address); err == nil {
		// Windows allows no colon in a file's name.
		origin = parsed.Scheme + "-" + strings.ReplaceAll(strings.ToLower(parsed.Host), ":", "+")
	}
	return filepath.Join(s.dir, provider+"-"+origin)
}

// Find returns the key that was saved for a provider at an address, or "".
func (s Store) Find(provider, address string) (string, error) {
	if s.dir == "" {
		return "", nil
	}
	return readKey(s.File(provider, address))
}

func readKey(file string) (string, error) {
	data, err := files.Read(file)
	return strings.TrimSpace(string(doc.Decode(data))), err
}

// Save stores the key of a provider at an address, in place of any earlier one.
func (s Store) Save(provider, address, key string) error {
	const ownerOnly = 0o600
	if s.dir == "" {
		return errors.New("there is no home folder to save the key in")
	}
	file := s.File(provider, address)
	before, err := files.Read(file)
	if err != nil {
		return err
	}
	// A replaced file keeps its mode, which someone may have loosened.
	if before != nil {
		if err := os.Chmod(file, ownerOnly); err != nil {
			return err
		}
	}
	return files.Replace(file, before, []byte(key+"\n"))
}

// All returns every saved key, so that each can be masked.
func (s Store) All() ([]secret.Text, error) {
	entries, err := os.ReadDir(s.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var found secret.Finder
	for _, entry := range entries {
		key, err := readKey(filepath.Join(s.dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		found.AddFromSetting("key", key)
	}
	return found.Found, nil
}
