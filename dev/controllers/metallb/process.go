package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"

	"controllers/shared/survey"
)

// The controller is built with its own dependencies, so go.mod does not name it.
const (
	module  = "go.universe.tf/metallb"
	version = "v0.16.1"
)

// A process is MetalLB's controller. Its allocator is in packages that other modules cannot import.
type process struct {
	command   *exec.Cmd
	proxy     *httptest.Server
	directory string
	// ended gets its errors once it has ended.
	ended chan string
}

func startProcess(kubeconfig []byte) *process {
	directory, err := os.MkdirTemp("", "metallb")
	survey.Must(err)
	kubeconfigPath := filepath.Join(directory, "kubeconfig")
	survey.Must(os.WriteFile(kubeconfigPath, kubeconfig, 0o600))

	// Go's clients send all but loopback traffic to the proxy, which passes nothing on.
	proxy := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		http.Error(reply, "only loopback is allowed", http.StatusForbidden)
	}))
	askGo([]string{"GOBIN=" + directory}, "install", module+"/controller@"+version)
	command := exec.Command(filepath.Join(directory, "controller"),
		"--namespace="+namespace, "--pod-name="+podName, "--webhook-mode=disabled", "--port=0", "--health-probe-port=0", "--log-level=error")
	command.Env = []string{"KUBECONFIG=" + kubeconfigPath, "HTTP_PROXY=" + proxy.URL, "HTTPS_PROXY=" + proxy.URL, "TMPDIR=" + directory}
	log := new(bytes.Buffer)
	command.Stdout, command.Stderr = log, log
	survey.Must(command.Start())
	ended := make(chan string, 1)
	go func() {
		ended <- fmt.Sprintf("%v\n%s", command.Wait(), log)
		close(ended)
	}()
	return &process{command, proxy, directory, ended}
}

func (p *process) checkRunning() error {
	select {
	case log := <-p.ended:
		return errors.New("MetalLB's controller ended: " + log)
	default:
		return nil
	}
}

func (p *process) stop() {
	_ = p.command.Process.Kill() // It may have ended already.
	<-p.ended
	p.proxy.Close()
	survey.Must(os.RemoveAll(p.directory))
}

func crdDirectory() string {
	var downloaded struct{ Dir string }
	survey.Must(json.Unmarshal(askGo(nil, "mod", "download", "-json", module+"@"+version), &downloaded))
	return filepath.Join(downloaded.Dir, "config", "crd", "bases")
}

func askGo(environment []string, arguments ...string) []byte {
	command := exec.Command("go", arguments...)
	command.Env, command.Stderr = append(os.Environ(), environment...), os.Stderr
	output, err := command.Output()
	survey.Must(err)
	return output
}
