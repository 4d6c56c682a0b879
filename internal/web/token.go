package web

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

const (
	cookieSeconds = 365 * 24 * 60 * 60
	// largestForm is far more than a token needs.
	largestForm = 16 << 10
	// deniedParameter is in a page's address after a wrong token.
	deniedParameter = "denied"
)

// proof is what a browser keeps in place of a token, after the id of its session and a dot. A browser
// shows its cookies to every port of a host, and so to the servers of this machine's other users.
// A proof therefore names the user that it was given to, and is no good to another.
func proof(token, user, session string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("webSearch cookie" + user + "." + session))
	return hex.EncodeToString(mac.Sum(nil))
}

// userOf returns the user of this machine who sent a request, or "".
func userOf(r *http.Request) string {
	client, err := netip.ParseAddrPort(r.RemoteAddr)
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if err != nil || !ok {
		return ""
	}
	server := local.AddrPort()
	return connectedUser(client, netip.AddrPortFrom(server.Addr().Unmap(), server.Port()))
}

// isToken compares proofs, which have one length, so the time taken tells nothing of the token's.
func (h *handler) isToken(text string) bool {
	return hmac.Equal([]byte(proof(strings.TrimSpace(text), "", "")), []byte(proof(h.Token, "", "")))
}

// isTokenParameter allows for a base64 token pasted into an address, where + reads as a space.
func (h *handler) isTokenParameter(params url.Values) bool {
	text := params.Get("token")
	return h.isToken(text) || h.isToken(strings.ReplaceAll(text, " ", "+"))
}

// cookieName has the port in it, so that signing in to one server does not sign out of another.
func cookieName(r *http.Request) string { return "webSearch" + (&url.URL{Host: r.Host}).Port() }

// isSignedIn reports whether a request's headers let it in.
func (h *handler) isSignedIn(r *http.Request) bool {
	if h.Token == "" {
		return true
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && h.isToken(token) {
		return true
	}
	return h.session(r) != ""
}

// session returns the id in a request's cookie, or "" if that is forged or has signed out.
func (h *handler) session(r *http.Request) string {
	user := userOf(r)
	// Servers at different paths of one host give cookies of one name.
	for _, cookie := range r.CookiesNamed(cookieName(r)) {
		id, shown, _ := strings.Cut(cookie.Value, ".")
		if hmac.Equal([]byte(shown), []byte(proof(h.Token, user, id))) && !h.ended.has(id) {
			return id
		}
	}
	return ""
}

// admitBrowser reports whether a page may be shown. If not, it has answered the request.
func (h *handler) admitBrowser(w http.ResponseWriter, r *http.Request, params url.Values) bool {
	switch {
	case h.Token != "" && params.Has("token"):
		h.answerToken(w, r, h.isTokenParameter(params))
	case !h.isSignedIn(r):
		w.Header().Set("WWW-Authenticate", "Bearer")
		h.render(w, http.StatusUnauthorized, &view{Title: "Sign in", SignIn: &signInView{Wrong: params.Has(deniedParameter)}})
	default:
		return true
	}
	return false
}

type signInView struct{ Wrong bool }

// signIn takes the form, which is posted to the address of the page that was asked for.
func (h *handler) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, largestForm)
	h.answerToken(w, r, h.isToken(r.PostFormValue("token")))
}

// answerToken redirects after a wrong token too. That keeps it out of the address bar, and leaves
// no posted form in the history for Back to stumble on. The browser carries the fragment over.
func (h *handler) answerToken(w http.ResponseWriter, r *http.Request, right bool) {
	params, _ := parameters(r) // what cannot be read is left out
	params.Del("token")
	params.Del(deniedParameter)
	if right {
		id := cmp.Or(h.session(r), rand.Text()) // a second id would outlive signing out
		h.setCookie(w, r, id+"."+proof(h.Token, userOf(r), id), cookieSeconds)
	} else {
		params.Set(deniedParameter, "1")
	}
	page := url.URL{Path: r.URL.Path, RawQuery: params.Encode()}
	http.Redirect(w, r, h.Path+page.String(), http.StatusSeeOther)
}

func (h *handler) signOut(w http.ResponseWriter, r *http.Request) {
	if id := h.session(r); id != "" {
		if err := h.ended.add(id); err != nil {
			h.report(fmt.Errorf("a sign-out cannot be kept, so it lasts until the server stops: %w", err))
		}
	}
	h.setCookie(w, r, "", -1)
	http.Redirect(w, r, h.Path+"/", http.StatusSeeOther)
}

func (h *handler) setCookie(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: value, Path: cmp.Or(h.Path, "/"), MaxAge: seconds, HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // Strict would ask again after every link from elsewhere
		Secure:   strings.HasPrefix(h.Origin, "https:"),
	})
}
