package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"strings"
)

const (
	cookieSeconds = 365 * 24 * 60 * 60
	// largestForm is far more than a token needs.
	largestForm = 16 << 10
)

// proof is what a browser keeps in place of a token. It has one length, so comparing proofs
// tells nothing of the token's.
func proof(token string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("webSearch cookie"))
	return hex.EncodeToString(mac.Sum(nil))
}

func (h *handler) isProof(value string) bool {
	return hmac.Equal([]byte(value), []byte(proof(h.Token)))
}

func (h *handler) isToken(text string) bool { return h.isProof(proof(strings.TrimSpace(text))) }

// isTokenParameter allows for a base64 token pasted into an address, where + reads as a space.
func (h *handler) isTokenParameter(params url.Values) bool {
	text := params.Get("token")
	return h.isToken(text) || h.isToken(strings.ReplaceAll(text, " ", "+"))
}

// cookieName has the port in it, because two servers on one host share their cookies.
func cookieName(r *http.Request) string { return "webSearch" + (&url.URL{Host: r.Host}).Port() }

// isSignedIn reports whether a request's headers let it in.
func (h *handler) isSignedIn(r *http.Request) bool {
	if h.Token == "" {
		return true
	}
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") && h.isToken(token) {
		return true
	}
	cookie, err := r.Cookie(cookieName(r))
	return err == nil && h.isProof(cookie.Value)
}

// admitBrowser reports whether a page may be shown. If not, it has answered the request.
func (h *handler) admitBrowser(w http.ResponseWriter, r *http.Request, params url.Values) bool {
	switch {
	case h.Token != "" && params.Has("token"):
		if h.isTokenParameter(params) {
			h.setCookie(w, r)
		}
		// Even a wrong token leaves the address bar: it may be one slip from the right one.
		http.Redirect(w, r, withoutToken(r), http.StatusSeeOther)
	case !h.isSignedIn(r):
		h.askForToken(w, r, false)
	default:
		return true
	}
	return false
}

// signIn takes the form of askForToken, and returns to the page that was asked for.
func (h *handler) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, largestForm)
	if !h.isToken(r.PostFormValue("token")) {
		h.askForToken(w, r, true)
		return
	}
	h.setCookie(w, r)
	http.Redirect(w, r, withoutToken(r), http.StatusSeeOther)
}

type signInView struct {
	Action string
	Wrong  bool
}

func (h *handler) askForToken(w http.ResponseWriter, r *http.Request, wrong bool) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	h.render(w, http.StatusUnauthorized, &view{Title: "Sign in", SignIn: &signInView{withoutToken(r), wrong}})
}

func (h *handler) setCookie(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: proof(h.Token), Path: "/", MaxAge: cookieSeconds, HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // Strict would ask again after every link from elsewhere
		Secure:   strings.HasPrefix(h.Origin, "https:"),
	})
}

func withoutToken(r *http.Request) string {
	params, _ := parameters(r) // what cannot be read is left out
	params.Del("token")
	return (&url.URL{Path: r.URL.Path, RawQuery: params.Encode()}).String()
}
