import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.QueryBuilder;

/**
 * Lucene as the benchmark's peer. It stays running, so that its code is compiled when it is timed.
 * Each line of input is a command, with tabs between its parts, and the reply is the nanoseconds
 * that it took and a count:
 *
 * <pre>
 * build FEED INDEX      the pages indexed
 * open INDEX            the pages in it
 * search TOP QUERY...   the queries that found a page
 * </pre>
 */
public class Lucene {
  static final int THREADS = 2;
  static final Analyzer analyzer = new EnglishAnalyzer();
  static final QueryBuilder parser = new QueryBuilder(analyzer);
  static IndexSearcher searcher;

  public static void main(String[] args) throws Exception {
    var commands = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = commands.readLine()) != null; ) {
      List<String> parts = List.of(line.split("\t"));
      long start = System.nanoTime();
      int count =
          switch (parts.get(0)) {
            case "build" -> build(Path.of(parts.get(1)), Path.of(parts.get(2)));
            case "open" -> open(Path.of(parts.get(1)));
            case "search" -> search(Integer.parseInt(parts.get(1)), parts.subList(2, parts.size()));
            default -> throw new IllegalArgumentException(line);
          };
      System.out.println((System.nanoTime() - start) + " " + count);
    }
  }

  /** Closing the writer waits for its merges and commits, so the index is on disk, as ours is. */
  static int build(Path feed, Path index) throws Exception {
    try (var directory = FSDirectory.open(index);
        var writer = new IndexWriter(directory, new IndexWriterConfig(analyzer));
        var threads = Executors.newFixedThreadPool(THREADS);
        var files = Files.list(feed)) {
      var jobs = new ArrayList<Callable<Integer>>();
      files.sorted().forEach(file -> jobs.add(() -> add(writer, file)));
      int pages = 0;
      for (var job : threads.invokeAll(jobs)) {
        pages += job.get();
      }
      return pages;
    }
  }

  static int add(IndexWriter writer, Path file) throws IOException {
    List<String> lines = Files.readAllLines(file);
    for (String line : lines) {
      String[] fields = line.split("\t", 3);
      var page = new Document();
      page.add(new StoredField("url", fields[0]));
      page.add(new TextField("title", fields[1], Field.Store.YES));
      page.add(new TextField("body", fields[2], Field.Store.YES));
      writer.addDocument(page);
    }
    return lines.size();
  }

  static int open(Path index) throws IOException {
    if (searcher != null) {
      searcher.getIndexReader().close();
    }
    searcher = new IndexSearcher(DirectoryReader.open(FSDirectory.open(index)));
    searcher.setQueryCache(null);
    return searcher.getIndexReader().numDocs();
  }

  /** Ranks only: no stored field is read. */
  static int search(int top, List<String> queries) throws IOException {
    int answered = 0;
    for (String text : queries) {
      if (searcher.search(parse(text), top).scoreDocs.length > 0) {
        answered++;
      }
    }
    return answered;
  }

  /** Asks for any of the words, or for a quoted phrase, in the title or the body. */
  static Query parse(String text) {
    var either = new BooleanQuery.Builder();
    for (String field : List.of("title", "body")) {
      Query query =
          text.startsWith("\"")
              ? parser.createPhraseQuery(field, text)
              : parser.createBooleanQuery(field, text);
      if (query != null) { // it is null if every word is a stop word
        either.add(query, BooleanClause.Occur.SHOULD);
      }
    }
    return either.build();
  }
}
