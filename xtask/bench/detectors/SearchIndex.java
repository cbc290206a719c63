package detectors;

import java.io.IOException;
import java.util.Random;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** Lucene in memory: the threads fill one index, and then search it for words and phrases. */
public final class SearchIndex {
    private static final String BODY = "body";
    private static final int DOCUMENTS = 1_500;
    private static final int WORDS = 80;
    private static final int VOCABULARY = 30_000;
    private static final int QUERIES = 200;

    private SearchIndex() {}

    public static void main(String[] args) throws Exception {
        try (Directory directory = new ByteBuffersDirectory();
                IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(new StandardAnalyzer()))) {
            long words = Workload.sumOver(Workload.THREADS, thread -> index(writer, thread));
            writer.commit();
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                long answered = Workload.sumOver(Workload.THREADS, thread -> search(searcher, thread));
                Workload.expect("words", words, reader.getSumTotalTermFreq(BODY));
                Workload.expect("queries with a hit", Workload.THREADS * QUERIES, answered);
                Workload.recordLiveHeap(args[0], searcher);
            }
        }
    }

    private static String[] nextText(Random random) {
        String[] words = new String[WORDS];
        for (int index = 0; index < WORDS; index++) {
            words[index] = "w" + Integer.toString(Workload.skewed(random, VOCABULARY), Character.MAX_RADIX);
        }
        return words;
    }

    private static long index(IndexWriter writer, int thread) throws IOException {
        Random random = new Random(thread);
        for (int count = 0; count < DOCUMENTS; count++) {
            Document document = new Document();
            document.add(new TextField(BODY, String.join(" ", nextText(random)), Field.Store.YES));
            writer.addDocument(document);
        }
        return DOCUMENTS * WORDS;
    }

    /** The seed is the one that made the documents, so every query has a hit. */
    private static long search(IndexSearcher searcher, int thread) throws IOException {
        Random random = new Random(thread);
        long answered = 0;
        for (int count = 0; count < QUERIES; count++) {
            String[] words = nextText(random);
            Query query = count % 2 == 0 ? new PhraseQuery(BODY, words[0], words[1]) : anyOf(words[0], words[1], words[2]);
            int best = searcher.search(query, 10).scoreDocs[0].doc;
            if (searcher.storedFields().document(best).get(BODY) != null) {
                answered++;
            }
        }
        return answered;
    }

    private static Query anyOf(String... words) {
        BooleanQuery.Builder query = new BooleanQuery.Builder();
        for (String word : words) {
            query.add(new TermQuery(new Term(BODY, word)), BooleanClause.Occur.SHOULD);
        }
        return query.build();
    }
}
