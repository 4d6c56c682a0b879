package check

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A process that is killed cannot tidy up. So each run has a supervisor: a second webSearch process,
// in a session of its own, which starts the program and adopts its orphans. It ends them all when
// the program ends, or when a pipe from check closes, as it does however check dies.
const (
	supervisorArgument = "--supervise"
	supervisorVariable = "WEBSEARCH_SUPERVISOR"

	lifelineFile = 3 // the descriptor of the pipe from check
	endingFile   = 4 // and of the one that takes the program's ending back

	supervisorDelay = 10 * time.Second // how long it may take to tidy up
)

// IsSupervisor reports whether check started this process, which must then call Supervise and nothing else.
func IsSupervisor(argv []string) bool {
	return len(argv) > 2 && argv[1] == supervisorArgument && os.Getenv(supervisorVariable) != ""
}

// Supervise runs the program that argv names, and leaves none of its processes behind.
func Supervise(argv []string) {
	syscall.CloseOnExec(lifelineFile)
	syscall.CloseOnExec(endingFile)
	_ = os.Unsetenv(supervisorVariable) // which cannot fail for a valid name
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE)
	defer stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFile, "lifeline"))
		cancel()
	}()

	cmd := exec.CommandContext(ctx, argv[2], argv[3:]...)
	// Output is copied, so that Run waits a little for what the program's children still write.
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, struct{ io.Writer }{os.Stdout}, struct{ io.Writer }{os.Stderr}
	runtime.LockOSThread() // Pdeathsig comes when the starting thread ends
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	endOrphans := adoptOrphans()
	end := runContained(cmd)
	endOrphans()
	_ = json.NewEncoder(os.NewFile(endingFile, "ending")).Encode(end) // check may have gone
}

// runSupervised runs cmd under a supervisor.
func runSupervised(cmd *exec.Cmd) ending {
	lifelineEnd, lifeline, err := os.Pipe()
	if err != nil {
		return endingOf(cmd, err)
	}
	defer lifeline.Close()
	defer lifelineEnd.Close()
	endings, endingsEnd, err := os.Pipe()
	if err != nil {
		return endingOf(cmd, err)
	}
	defer endings.Close()

	// By this path it is not named webSearch, so killing check by its name spares it.
	cmd.Path = "/proc/self/exe"
	cmd.Args = slices.Concat([]string{os.Args[0], supervisorArgument}, cmd.Args)
	cmd.Env = append(cmd.Env, supervisorVariable+"=1")
	cmd.ExtraFiles = []*os.File{lifelineEnd, endingsEnd}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel, cmd.WaitDelay = lifeline.Close, supervisorDelay
	err = cmd.Run()
	endingsEnd.Close()
	var end ending
	if json.NewDecoder(endings).Decode(&end) != nil {
		return endingOf(cmd, err) // the supervisor never started, or was killed and the program with it
	}
	return end
}
