package control

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// Job is a step that runs in the background, with no limit of time.
type Job struct {
	// Command is the step's command line, masked.
	Command string

	mask  func(string) string
	limit int
	stop  context.CancelFunc
	// done is closed when the job has ended. Only then is ending set.
	done   chan struct{}
	ending string

	mutex sync.Mutex
	// unread has the whole lines that TakeOutput has not returned, and partialLine what follows them.
	unread      *cappedBuffer
	partialLine []byte
}

func (p *Plane) startJob(step Step, command string) *Job {
	ctx, stop := context.WithCancel(context.Background())
	job := &Job{
		Command: command,
		mask:    p.outputMask(step),
		limit:   p.MaxOutput,
		stop:    stop,
		done:    make(chan struct{}),
		unread:  &cappedBuffer{limit: p.MaxOutput},
	}
	runner := p.Adapter
	go func() {
		defer close(job.done)
		job.finish(runner.Run(ctx, step.Argv, job, job))
	}()
	return job
}

func (j *Job) finish(status int, err error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	_, _ = j.unread.Write(j.partialLine) // it never fails
	j.partialLine = nil
	switch {
	case errors.Is(err, context.Canceled):
		j.ending = "was stopped"
	case err != nil:
		j.ending = "failed: " + j.mask(err.Error())
	default:
		j.ending = fmt.Sprintf("ended with status %d", status)
	}
}

// Write takes the job's output. It keeps a line together, since the second half of a secret would not be masked.
func (j *Job) Write(data []byte) (int, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	pending := slices.Concat(j.partialLine, data)
	end := bytes.LastIndexAny(pending, "\r\n") + 1
	if len(pending) > j.limit {
		end = len(pending)
	}
	_, _ = j.unread.Write(pending[:end]) // it never fails
	j.partialLine = pending[end:]
	return len(data), nil
}

// TakeOutput returns what the job has printed since the last call, masked.
// A line that has not ended is included, and comes again with its rest.
func (j *Job) TakeOutput() string {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	text := j.unread.maskedText(j.mask) + j.mask(toValidUTF8(string(j.partialLine)))
	j.unread = &cappedBuffer{limit: j.limit}
	return text
}

// Wait returns when the job has ended, or the timeout has passed, or ctx has ended.
func (j *Job) Wait(ctx context.Context, timeout time.Duration) {
	select {
	case <-j.done:
	case <-time.After(timeout):
	case <-ctx.Done():
	}
}

// Stop ends the job and all that it started, and waits for that.
func (j *Job) Stop() {
	j.stop()
	<-j.done
}

// HasEnded reports whether the job is over.
func (j *Job) HasEnded() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// State says how the job stands, as the end of a sentence about it.
func (j *Job) State() string {
	if j.HasEnded() {
		return j.ending
	}
	return "is running"
}
