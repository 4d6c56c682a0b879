package web

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Keys as WebDriver writes them.
const (
	enterKey = "\uE007"
	downKey  = "\uE015"
)

func TestFirefoxSignsInSearchesAndOpensAPassage(t *testing.T) {
	f := startFirefox(t)
	s := surveySite(t).stock("")
	f.call("WebDriver:Navigate", object{"url": s.URL})
	f.sees(focused, "token")
	f.press(token + enterKey)
	f.sees(focused, "q")
	f.press("stickl")
	f.sees(here+" + "+firstTitle, "/?q=stickl&typing=1Heron")
	f.press(downKey)
	f.sees(focused, "Heron")
	f.press(enterKey)
	f.sees(targetInView, "The heron eats sticklebacks at dawn.")
	f.press("n")
	f.sees(`$(".position").textContent`, "Match 2 of 2")

	f.call("WebDriver:Navigate", object{"url": s.URL + "/?q=whimbrel"})
	f.call("WebDriver:ExecuteScript", object{"script": `document.querySelector(".original").click()`, "args": []any{}})
	f.sees(`$("#pageNumber").value + $('.page[data-page-number="3"] .textLayer').textContent`, "3A whimbrel was seen near the dyke.")
}

type object = map[string]any

// A firefox is driven over Marionette, whose messages are JSON after their length and a colon.
type firefox struct {
	t    *testing.T
	conn net.Conn
	in   *bufio.Reader
}

func startFirefox(t *testing.T) *firefox {
	path, err := exec.LookPath("firefox-esr")
	if err != nil {
		path, err = exec.LookPath("firefox")
	}
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI must run the Firefox test, but firefox-esr is not on PATH")
	} else if err != nil {
		t.Skip("this test needs firefox-esr or firefox on PATH")
	}
	profile := offlineProfile(t)
	cmd := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1")
	check(t, cmd.Start())
	f := &firefox{t: t}
	t.Cleanup(func() {
		if f.conn != nil {
			_, _ = f.try("Marionette:Quit", object{}) // so that its helpers end before the profile is removed
			f.conn.Close()
		}
		overdue := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
		defer overdue.Stop()
		_ = cmd.Wait()
	})
	for deadline := time.Now().Add(4 * patience); f.conn == nil; time.Sleep(50 * time.Millisecond) {
		if port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); len(port) > 0 {
			f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
			check(t, err)
		} else if time.Now().After(deadline) {
			t.Fatal("Firefox did not start")
		}
	}
	f.in = bufio.NewReader(f.conn)
	check(t, f.read(new(object))) // its greeting
	f.call("WebDriver:NewSession", object{})
	return f
}

// offlineProfile turns off what Firefox fetches by itself. Whatever is left meets a proxy that refuses it.
func offlineProfile(t *testing.T) string {
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	port := proxy.Listener.Addr().(*net.TCPAddr).Port
	var prefs strings.Builder
	for name, value := range (object{
		"marionette.port": 0, "network.proxy.type": 1, "network.proxy.failover_direct": false, "network.proxy.allow_bypass": false,
		"network.proxy.http": "127.0.0.1", "network.proxy.http_port": port, "network.proxy.ssl": "127.0.0.1", "network.proxy.ssl_port": port,
		"network.dns.disabled": true, "network.trr.mode": 5, "network.captive-portal-service.enabled": false,
		"network.connectivity-service.enabled": false, "app.normandy.enabled": false, "extensions.update.enabled": false,
		"datareporting.policy.dataSubmissionEnabled": false, "browser.safebrowsing.update.enabled": false, "dom.push.connection.enabled": false,
		"browser.newtabpage.enabled": false, "browser.startup.page": 0, "dom.ipc.processPrelaunch.enabled": false,
	}) {
		fmt.Fprintf(&prefs, "user_pref(%q, %#v);\n", name, value)
	}
	profile := t.TempDir()
	check(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(prefs.String()), 0o600))
	return profile
}

func (f *firefox) read(into any) error {
	_ = f.conn.SetDeadline(time.Now().Add(4 * patience))
	var length int
	if _, err := fmt.Fscanf(f.in, "%d:", &length); err != nil {
		return err
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.in, message); err != nil {
		return err
	}
	return json.Unmarshal(message, into)
}

func (f *firefox) try(command string, parameters object) (value any, err error) {
	message, _ := json.Marshal([]any{0, 1, command, parameters})
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message); err != nil {
		return nil, err
	}
	var failure, result object
	if err := f.read(&[]any{nil, nil, &failure, &result}); err != nil {
		return nil, err
	}
	if failure != nil {
		return nil, fmt.Errorf("%s: %v", command, failure["message"])
	}
	return result["value"], nil
}

func (f *firefox) call(command string, parameters object) {
	f.t.Helper()
	_, err := f.try(command, parameters)
	check(f.t, err)
}

func (f *firefox) press(keys string) {
	f.t.Helper()
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	f.call("WebDriver:PerformActions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": actions}}})
}

// sees is like tab.sees.
func (f *firefox) sees(expression, want string) {
	f.t.Helper()
	script := `const $ = (s) => document.querySelector(s); return document.readyState == "complete" ? String(` + expression + `) : "loading"`
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		got, err := f.try("WebDriver:ExecuteScript", object{"script": script, "args": []any{}})
		if got == want {
			return
		} else if time.Now().After(deadline) {
			f.t.Fatalf("%s is %q (%v), want %q", expression, got, err, want)
		}
	}
}
