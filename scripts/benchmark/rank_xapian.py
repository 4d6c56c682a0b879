"""Rank each line of standard input in the Xapian database argv[1], as quest would."""

import json
import sys

import xapian


def url_of(document: xapian.Document) -> str:
    """Read the url field that omindex stores."""
    lines = document.get_data().decode(errors="replace").splitlines()
    return next(line.removeprefix("url=") for line in lines if line.startswith("url="))


def main() -> None:
    database = xapian.Database(sys.argv[1])
    parser = xapian.QueryParser()
    parser.set_database(database)
    parser.set_stemmer(xapian.Stem("english"))
    parser.set_stemming_strategy(xapian.QueryParser.STEM_SOME)
    enquire = xapian.Enquire(database)

    def rank(query: str) -> xapian.MSet:
        enquire.set_query(parser.parse_query(query))
        return enquire.get_mset(0, 10)

    queries = sys.stdin.read().splitlines()
    urls = [[url_of(match.document) for match in rank(query)] for query in queries]
    json.dump(urls, sys.stdout)


main()
