package gate

import (
	"os"
	"sync"
	"time"

	"ambit/core/grant"
	"ambit/native/discover"
	"ambit/native/store"
	"ambit/readers/host"
)

// database is Ambit's database for the length of one decision. It is opened in the
// background, because that takes longer than all else that the gate does for a shell call.
type database struct {
	path    string
	opening sync.WaitGroup
	closing sync.Once
	// The fields below may be used once opening is done. store is nil if there is no database.
	store  *store.Store
	grants grant.List
	err    error
}

func openDatabase(m host.Machine) *database {
	d := &database{path: discover.DatabasePath(m)}
	d.opening.Go(func() { d.err = d.catchPanic(d.openAndReadGrants) })
	return d
}

func (d *database) openAndReadGrants() (err error) {
	if !store.Exists(d.path) {
		return nil
	}
	d.store, err = store.OpenWithTimeout(d.path, lockTimeout)
	if err != nil {
		return err
	}
	d.grants, err = d.store.Grants(time.Now())
	return err
}

// catchPanic turns a panic in SQLite into an error, since one in a goroutine would end the hook with no answer.
func (d *database) catchPanic(work func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = &os.PathError{Op: "reading", Path: d.path, Err: os.ErrInvalid}
		}
	}()
	return work()
}

func (d *database) readGrants() (grant.List, error) {
	d.opening.Wait()
	return d.grants, d.err
}

// read calls query with the open store. It does nothing where there is no database.
func (d *database) read(query func(*store.Store) error) error {
	d.opening.Wait()
	if d.store == nil || d.err != nil {
		return d.err
	}
	return d.catchPanic(func() error { return query(d.store) })
}

// close returns once the database is closed. It may be called again, and from several goroutines.
func (d *database) close() {
	d.opening.Wait()
	if d.store == nil {
		return
	}
	d.closing.Do(func() {
		// Nothing was written, so a failure to close loses nothing.
		_ = d.catchPanic(func() error {
			d.store.Close()
			return nil
		})
	})
}
