//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"websearch/scripts/benchmark/corpus"
)

// mailDir prints how we index a Maildir, beside notmuch.
func (b *bench) mailDir() error {
	maildir, database := b.path("maildir"), b.path("maildir.notmuch")
	if err := once(maildir, func(to string) error { return corpus.WriteMaildir(to, b.messages) }); err != nil {
		return err
	}
	notmuch := func() (cost, error) {
		config := filepath.Join(fresh(database), "config")
		settings := fmt.Appendf(nil, "[database]\npath=%s\nmail_root=%s\n", database, maildir)
		if err := corpus.WriteFile(config, settings); err != nil {
			return cost{}, err
		}
		return measure(exec.Command("notmuch", "--config="+config, "new", "--quiet"))
	}
	c, err := inTurns(b.runs, cached(maildir, b.building(maildir)), cached(maildir, notmuch))
	if err != nil {
		return err
	}
	comparisons("A Maildir", fmt.Sprintf("Generated messages (%s) of about 250 words. Half are replies that quote, a third have HTML too, "+
		"and one in fifty has a picture. %s Our index includes the text of each message, and notmuch's does not.", describe(maildir), b.buildMethod()))
	faster("indexing", c[0].took, "notmuch new", c[1].took, 8)
	compare("size of the index", diskSize(ours(maildir)), "notmuch", diskSize(database), 1.0/3)
	return nil
}

// mailBox prints what a large mbox costs, and new mail at its end.
func (b *bench) mailBox() error {
	const newMail, firstNew = 100_000, 10_000_000 // in bytes, and a number past every other message's
	folder := fresh(b.path("mbox"))
	defer os.RemoveAll(folder) // it is changed below, so it cannot be kept
	inbox := filepath.Join(folder, "Inbox")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	if err := corpus.AppendMailbox(inbox, 0, b.mailboxBytes); err != nil {
		return err
	}
	whole, err := b.building(folder)()
	if err != nil {
		return err
	}
	if err := corpus.AppendMailbox(inbox, firstNew, newMail); err != nil {
		return err
	}
	refresh, err := measureMemory(b.indexCommand(ours(folder)))
	if err != nil {
		return err
	}
	comparisons("An mbox", fmt.Sprintf("The same kind of messages in one file of %s, of which one in eight has a picture. It is indexed once.", show(diskSize(inbox))))
	limit("peak memory", max(whole.memory, refresh.memory), 1e9)
	report("indexing", whole.took)
	report("a refresh after new mail", refresh.took)
	return nil
}
