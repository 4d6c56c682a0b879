package folder

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// summaryExtension is that of the file which Thunderbird keeps beside each mailbox.
const summaryExtension = ".msf"

// mailStore is what a folder's listing shows of a mail program's files.
type mailStore struct {
	isMaildir bool
	mailboxes map[string]bool // the names that have a summary beside them
}

func mailStoreOf(entries []fs.DirEntry) (store mailStore) {
	parts := 0
	for _, entry := range entries {
		if entry.IsDir() && isMaildirPart(entry.Name()) {
			parts++
		}
		if name, ok := strings.CutSuffix(entry.Name(), summaryExtension); ok {
			if store.mailboxes == nil {
				store.mailboxes = map[string]bool{}
			}
			store.mailboxes[name] = true
		}
	}
	store.isMaildir = parts == 3
	return store
}

func isMaildirPart(name string) bool { return name == "cur" || name == "new" || name == "tmp" }

// isMailHousekeeping takes a mail program's own files, and the messages that are still arriving.
func (d *directory) isMailHousekeeping(name string) bool {
	return d.mail.isMaildir && isServerFile(name) || d.parent != nil && d.parent.mail.isMaildir && d.name() == "tmp"
}

func isServerFile(name string) bool {
	return name == "maildirfolder" || strings.HasPrefix(name, "dovecot") || strings.HasPrefix(name, "courier")
}

// isMailFolder reports whether an entry such as ".Sent/" is a Maildir of its own, which is how mail
// programs name their folders. In a Maildir, an empty one is about to be. A home folder's stay hidden.
func (d *directory) isMailFolder(name string) bool {
	if !strings.HasSuffix(name, "/") {
		return false
	}
	folder := filepath.Join(d.realPath, name)
	if info, err := os.Lstat(filepath.Join(folder, "cur")); err == nil && info.IsDir() {
		return d.mail.isMaildir || !d.isHome()
	}
	if !d.has("cur", "new") {
		return false
	}
	entries, err := os.ReadDir(folder)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !isMaildirPart(entry.Name()) && !isServerFile(entry.Name())
	})
}
