package classic

import (
	"context"
	"fmt"

	"websearch/internal/fetch"
)

// Reader returns a ReadFunc that gets pages as the original's curl does: it follows no redirect,
// and reads the body whatever its status or type. The ReadFunc is not safe for concurrent use.
//
// Only a start URL can name a local file, since Page keeps no link but http and https.
// The Browser dialect has its own ways, which are in browser.go.
func (d Dialect) Reader(client *fetch.Client) ReadFunc {
	if d == Browser {
		return newBrowser(client).visit
	}
	var buffer []byte
	return func(ctx context.Context, address string) (Page, error) {
		if path, ok := fetch.FilePath(address); ok {
			return d.partialPage(client.File(path))
		}
		url, err := requestURL(address, client.Proxy)
		if err != nil {
			return Page{}, err
		}
		response, err := client.Get(ctx, fetch.Request{URL: url, Buffer: buffer})
		if response == nil {
			return Page{}, err
		}
		buffer = response.Body
		page, err := d.partialPage(response.Body, err)
		if warning := statusWarning(response); warning != "" {
			page.Warnings = append(page.Warnings, warning)
		}
		return page, err
	}
}

// partialPage reads as much of a page as arrived before err.
func (d Dialect) partialPage(body []byte, err error) (Page, error) {
	if err != nil && len(body) == 0 {
		return Page{}, err
	}
	page := d.Page(body)
	if err != nil {
		page.Warnings = append(page.Warnings, fmt.Sprintf("cut short: %v", err))
	}
	return page, nil
}

func statusWarning(response *fetch.Response) string {
	switch location := response.Header.Get("Location"); {
	case response.Status < 300:
		return ""
	case response.Status < 400 && location != "":
		return fmt.Sprintf("is a redirect (%d) to %s, which is not followed (--dialect browser follows it)", response.Status, location)
	}
	return fmt.Sprintf("failed with status %d; the server's error page is indexed", response.Status)
}
