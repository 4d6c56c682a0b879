module websearch

go 1.26.0
