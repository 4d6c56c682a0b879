package web

import (
	"context"
	"net/http"
	"net/url"

	"websearch/internal/export"
)

// apiPage answers with what `webSearch show` prints.
func (h *handler) apiPage(ctx context.Context, params url.Values) (contentType string, body []byte, err error) {
	address := params.Get("url")
	if address == "" {
		return "", nil, &refusal{http.StatusBadRequest, "There is no address.", "Give it in the url parameter."}
	}
	var excerpt export.Excerpt
	if h.Public { // where a folder is must not be found out by guessing
		excerpt, err = export.OpenURL(ctx, h.engine, address)
	} else {
		excerpt, err = export.Open(ctx, h.engine, address)
	}
	if err != nil {
		return "", nil, err
	}
	return "text/markdown; charset=utf-8", []byte(excerpt.Markdown()), nil
}
