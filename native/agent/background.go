package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"ambit/native/control"
	"ambit/native/llm"
)

// This file has the commands that run in the background. A job's id is its place in Agent.jobs, from 1.

// RunningJobs returns the background commands that have not ended.
func (a *Agent) RunningJobs() []*control.Job {
	return slices.DeleteFunc(slices.Clone(a.jobs), (*control.Job).HasEnded)
}

func (a *Agent) checkRoomForJob() error {
	const maxRunning = 8
	if len(a.RunningJobs()) >= maxRunning {
		return fmt.Errorf("%d commands run in the background already; stop one first", maxRunning)
	}
	return nil
}

// addJob waits a moment, so that a command which fails at once is not reported as running.
func (a *Agent) addJob(job *control.Job) string {
	const timeToFail = 300 * time.Millisecond
	a.jobs = append(a.jobs, job)
	job.Wait(context.Background(), timeToFail)
	return describeJob(len(a.jobs), job)
}

// describeJob takes the state first, so that the output is whole if the state says that the job has ended.
func describeJob(id int, job *control.Job) string {
	state := job.State()
	return fmt.Sprintf("%s[Background process %d %s.]", withLineEnd(job.TakeOutput()), id, state)
}

func withLineEnd(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

type processArguments struct {
	ID          int  `json:"id"`
	Stop        bool `json:"stop"`
	WaitSeconds int  `json:"wait_seconds"`
}

func (a *Agent) processTool() tool {
	const schema = `{"type":"object",` +
		`"properties":{"id":{"type":"integer"},"wait_seconds":{"type":"integer"},"stop":{"type":"boolean"}},` +
		`"required":["id"]}`
	definition := llm.Tool{
		Name: "process",
		Description: "Get what a background process has printed since you last asked. " +
			"wait_seconds first waits that long for it to end, and stop ends it.",
		Schema: json.RawMessage(schema),
	}
	return builtInTool(a.Plane, definition, "shell-execution", a.processStep)
}

func (a *Agent) processStep(arguments processArguments) (step, error) {
	const maxWaitSeconds = 120
	if arguments.ID < 1 || arguments.ID > len(a.jobs) {
		return step{}, fmt.Errorf("there is no background process %d", arguments.ID)
	}
	job := a.jobs[arguments.ID-1]
	verb := "read"
	if arguments.Stop {
		verb = "stop"
	}
	description := fmt.Sprintf("%s process %d (%s)", verb, arguments.ID, job.Command)
	return ownToolStep(description, func(ctx context.Context) (string, error) {
		job.Wait(ctx, time.Duration(min(arguments.WaitSeconds, maxWaitSeconds))*time.Second)
		if arguments.Stop {
			job.Stop()
		}
		return describeJob(arguments.ID, job), nil
	}), nil
}
