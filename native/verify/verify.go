// Package verify runs the checks that core/probe plans. It starts the processes
// and opens the sockets, and hands what it observed back to core/probe to judge.
package verify

import (
	"context"
	"io/fs"
	"os"
	"sync"
	"time"

	"ambit/core/health"
	"ambit/core/probe"
	"ambit/native/process"
	"ambit/readers/doc"
	"ambit/readers/host"
)

// ProbeMachine describes a machine to the planner.
func ProbeMachine(machine host.Machine) probe.Machine {
	return probe.Machine{
		Env:         machine.Env,
		Home:        machine.Home,
		Dir:         machine.Dir,
		Windows:     machine.OS == host.Windows,
		ReadFile:    readTextFile,
		ParseDotenv: func(text string) map[string]string { return doc.ParseDotenv([]byte(text)) },
	}
}

// readTextFile reads only a regular file of a config's size. Reading a pipe could block for ever.
func readTextFile(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > doc.MaxSize {
		return "", fs.ErrNotExist
	}
	data, err := os.ReadFile(path)
	return string(doc.Decode(data)), err
}

// maxConcurrentJobs bounds the memory that the servers of a large setup take.
const maxConcurrentJobs = 24

// Run runs jobs concurrently, and calls done as each one ends. Calls of done
// never overlap. A job that ctx cuts short has no result. When Run returns, no
// process that it started is left.
func Run(ctx context.Context, jobs []probe.Job, done func(probe.Job, health.Result)) {
	killLeftovers := process.AdoptOrphans()
	defer killLeftovers()
	var (
		runner    jobRunner
		running   sync.WaitGroup
		doneMutex sync.Mutex
	)
	slots := make(chan struct{}, maxConcurrentJobs)
	for _, job := range jobs {
		slots <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		running.Go(func() {
			defer func() { <-slots }()
			result := runner.run(ctx, job)
			if ctx.Err() != nil {
				return
			}
			doneMutex.Lock()
			defer doneMutex.Unlock()
			done(job, result)
		})
	}
	running.Wait()
}

// jobRunner makes the checks that would get in each other's way take turns.
type jobRunner struct {
	// modelServers has a *sync.Mutex for each base URL, so that one server gets one model at a time.
	modelServers sync.Map
	// declaredCommands is held by each command from ambit.toml, since they all run in one project.
	declaredCommands sync.Mutex
}

// modelAccount is an address and a key. A model replies alike to every runtime that calls it with the same ones.
type modelAccount struct {
	baseURL, key string
}

// triedServer is a server that a job has tried, and what came of it.
type triedServer struct {
	server   *probe.Server
	observed probe.Observation
}

// run makes each of a job's attempts, except those that an earlier one stands for.
func (r *jobRunner) run(ctx context.Context, job probe.Job) health.Result {
	start := time.Now()
	results := make([]health.Result, len(job.Attempts))
	var tried []triedServer
	replies := map[modelAccount]probe.ModelObservation{}
	for i := range job.Attempts {
		attempt := &job.Attempts[i]
		switch {
		case attempt.KnownResult != nil:
			results[i] = *attempt.KnownResult
		case attempt.Server != nil:
			observed := reuseOrTryServer(ctx, attempt, tried)
			tried = append(tried, triedServer{server: attempt.Server, observed: observed})
			results[i] = attempt.Server.Judge(observed)
		case attempt.Model != nil:
			account := modelAccount{baseURL: attempt.Model.BaseURL, key: attempt.Model.Key}
			if _, ok := replies[account]; !ok {
				replies[account] = r.tryModelInTurn(ctx, attempt.Model)
			}
			results[i] = attempt.Model.Judge(replies[account])
		case attempt.Site != nil:
			results[i] = attempt.Site.Judge(trySite(ctx, attempt.Site))
		default:
			results[i] = attempt.Command.Judge(r.tryCommand(ctx, job, attempt.Command))
		}
	}
	result := job.CombineResults(results)
	result.At = time.Now().Truncate(time.Millisecond)
	result.Millis = int(time.Since(start).Milliseconds())
	return result
}

func reuseOrTryServer(ctx context.Context, attempt *probe.Attempt, tried []triedServer) probe.Observation {
	for _, earlier := range tried {
		if earlier.server.CanShareObservation(attempt.Server, earlier.observed) {
			return earlier.observed
		}
	}
	return tryServer(ctx, attempt)
}

func (r *jobRunner) tryModelInTurn(ctx context.Context, model *probe.Model) probe.ModelObservation {
	stored, _ := r.modelServers.LoadOrStore(model.BaseURL, &sync.Mutex{})
	serverMutex := stored.(*sync.Mutex)
	serverMutex.Lock()
	defer serverMutex.Unlock()
	return TryModel(ctx, model)
}

func (r *jobRunner) tryCommand(ctx context.Context, job probe.Job, command *probe.Command) probe.Observation {
	if command.Argv == nil {
		return tryWritingFile()
	}
	if job.Check.Command != nil {
		r.declaredCommands.Lock()
		defer r.declaredCommands.Unlock()
	}
	observed, _ := runCommand(ctx, command.Program, command.Timeout)
	return observed
}
