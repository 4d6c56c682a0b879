package analyze

import (
	"strings"
	"testing"
)

func BenchmarkSplit(b *testing.B) {
	for name, text := range map[string]string{
		"prose": "The server doesn't write a page until its write-ahead log (WAL) has been flushed. " +
			"After a crash, any changes that have not been applied to the data pages can be redone from the log records. ",
		"code":    "if (dev->flags & IFF_UP) { /* see net/core/dev.c */ ret = netif_rx(skb, &queue[i]); } else --count;\n",
		"russian": "Сервер не записывает страницу, пока журнал не сброшен на диск. ",
		"chinese": "服务器在日志写入磁盘之前，不会写入数据页。",
	} {
		b.Run(name, func(b *testing.B) {
			var s Splitter
			text := strings.Repeat(text, 8)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				s.Split(text)
			}
		})
	}
}
