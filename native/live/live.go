// Package live joins this machine's configs with what the database knows of them.
package live

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"ambit/core/api"
	"ambit/core/health"
	"ambit/core/ledger"
	"ambit/core/setup"
	"ambit/native/discover"
	"ambit/native/spool"
	"ambit/native/store"
	"ambit/readers/host"
	"ambit/readers/load"
)

// Setup is some configs, read a moment ago.
type Setup struct {
	*api.Map
	// Given configs were named by the person. Nothing is stored or looked up for them.
	Given bool
	// Trouble is why the map lacks its check results, if it does.
	Trouble error

	// For is the runtime that snippets are written for.
	For setup.RuntimeID

	loader  *load.Loader
	machine host.Machine
	found   *setup.Findings
	records api.Records
	// ranks is set where the next steps may be asked for, which the ledger reorders.
	ranks bool
}

// Discover reads the machine.
func Discover(loader *load.Loader, machine host.Machine) *Setup {
	return (&Setup{loader: loader, machine: machine, ranks: true}).discover(load.Discover)
}

// WriteFor has the snippets written for a runtime.
func (s *Setup) WriteFor(runtime setup.RuntimeID) {
	if s.For = runtime; runtime != "" {
		s.remap()
	}
}

// Glance reads the machine and none of the ledger, and writes nothing.
func Glance(loader *load.Loader, machine host.Machine) *Setup {
	return (&Setup{loader: loader, machine: machine}).discover(load.Discover)
}

func (s *Setup) discover(read func(host.Machine) *setup.Findings) *Setup {
	var evidence health.Evidence
	var recalling sync.WaitGroup
	recalling.Go(func() { evidence, s.Trouble = s.recall() })
	s.found = read(s.machine)
	recalling.Wait()
	s.found.Evidence = evidence
	s.remap()
	return s
}

// Read reads the configs given, and no others.
func Read(loader *load.Loader, machine host.Machine, configs []load.Given) *Setup {
	s := &Setup{Given: true, loader: loader, machine: machine, found: load.Read(machine, configs), records: api.Records{Given: true}}
	s.remap()
	return s
}

func (s *Setup) remap() {
	s.found.Evidence.Now = time.Now()
	s.Map = s.loader.Map(s.machine, s.found, s.For).WithRecords(s.records)
}

// recall reads the database. There is no evidence until there is a key, since
// all of it is filed under seals.
func (s *Setup) recall() (evidence health.Evidence, err error) {
	path := discover.Database(s.machine)
	s.records = api.Records{Now: time.Now(), Person: discover.Person(s.machine), Ledger: ledger.Ledger{Off: spool.Off(s.machine)}}
	if !store.Exists(path) && (!s.ranks || spool.Files(s.machine) == nil) {
		return evidence, nil
	}
	err = s.withStore(func(db *store.Store) (err error) {
		if err = s.readRecords(db); err == nil && s.ranks {
			err = s.readTroubles(db)
		}
		if err != nil {
			return err
		}
		key, err := store.ReadKey(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		evidence, err = db.Evidence(s.machine.ProjectRoot())
		evidence.Seal = key.Seal
		return err
	})
	if err != nil {
		return health.Evidence{}, err
	}
	return evidence, nil
}

func (s *Setup) readRecords(db *store.Store) (err error) {
	r := &s.records
	r.Now = time.Now()
	if r.Grants, err = db.Grants(r.Now); err != nil {
		return err
	}
	if r.Budgets, err = db.Budgets(); err != nil {
		return err
	}
	if r.Deficits, err = db.Events(ledger.Deficit, r.Now.Add(-ledger.Recent)); err != nil {
		return err
	}
	r.Proposals, err = db.Proposals()
	return err
}

// readTroubles takes in what the hooks have left. The logs wait for a question about them.
func (s *Setup) readTroubles(db *store.Store) (err error) {
	if err = spool.Drain(s.machine, db); err == nil {
		s.records.Ledger, err = db.Ledger(s.records.Now.Add(-ledger.Recent), store.Troubles)
	}
	s.records.Off = spool.Off(s.machine)
	return err
}

func (s *Setup) withStore(use func(*store.Store) error) error {
	db, err := store.Open(discover.Database(s.machine))
	if err != nil {
		return err
	}
	defer db.Close()
	return use(db)
}

// Empty reports whether discovery found nothing at all.
func (s *Setup) Empty() bool {
	return !s.Given && len(s.found.Declarations) == 0 && len(s.Assembled().Checks) == 0 && len(s.Assembled().Entries) == 0
}

// unrecorded reports whether there is neither a setup to record nor a record of one.
func (s *Setup) unrecorded() bool {
	if !s.Empty() {
		return s.Given
	}
	_, err := os.Stat(discover.Database(s.machine))
	return err != nil
}
