// instrument: --preset jdk-protocols
import static support.Check.*;

import java.io.*;
import java.lang.reflect.Proxy;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.*;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

public class JdkProtocols {
    static Body failing(Body body) {
        return () -> {
            try {
                body.run();
                equal("it returned", "it throws");
            } catch (ConcurrentModificationException | IllegalStateException | IOException expected) {
                // The JDK notices too, and cannot say where the cause was.
            }
        };
    }

    static void removeWhileIterating(Collection<String> all, String removed) {
        for (String each : all) {
            if (each.equals(removed)) all.remove(each);
        }
    }

    static void putWhileIterating(Map<String, String> map, String key) {
        map.put("a", null);
        map.put("b", null);
        for (String each : map.keySet()) map.put(key, each);
    }

    static <T> T stub(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(JdkProtocols.class.getClassLoader(), new Class<?>[] {type},
                (proxy, method, args) -> method.getReturnType() == ResultSet.class ? stub(ResultSet.class) : null));
    }

    public static void main(String[] args) throws Exception {
        List<String> letters = List.of("a", "b", "c");
        Object report = breaks(failing(() -> removeWhileIterating(new HashSet<>(letters), "a")), "the protocol IteratorAfterChange");
        contains(report, "calling java.util.Iterator.next() on thread \"main\"\n"
                + "  created at JdkProtocols.java:25\n  changed at JdkProtocols.java:26\n");
        contains(breaks(() -> removeWhileIterating(new ArrayList<>(letters), "b"), "the protocol IteratorAfterChange"), "shrunk at");
        holds(() -> removeWhileIterating(new CopyOnWriteArrayList<>(letters), "b"));
        holds(() -> {
            List<String> list = new ArrayList<>(letters);
            for (String each : list) list.remove("absent");
            for (Iterator<String> each = list.iterator(); each.hasNext(); each.remove()) each.next();
        });

        breaks(failing(() -> putWhileIterating(new TreeMap<>(), "new")), "the protocol MapViewAfterChange");
        holds(() -> putWhileIterating(new HashMap<>(), "a"));

        List<String> shared = Collections.synchronizedList(new ArrayList<>(letters));
        holds(() -> { synchronized (shared) { shared.iterator(); } });
        breaks(shared::iterator, "the protocol UnlockedIteration");

        File file = File.createTempFile("protocols", null, new File("."));
        Reader reader = new BufferedReader(new FileReader(file));
        holds(() -> { try (reader) { reader.read(); } });
        contains(breaks(failing(reader::read), "the protocol ReadAfterClose"), "closed at JdkProtocols.java:63");
        holds(() -> { InputStream bytes = new ByteArrayInputStream(new byte[1]); bytes.close(); bytes.read(); });

        PrintWriter writer = new PrintWriter(file);
        holds(() -> { writer.println(); writer.close(); writer.close(); });
        breaks(() -> writer.println("lost"), "the protocol WriteAfterClose");
        holds(() -> { Writer text = new StringWriter(); text.close(); text.write("kept"); });
        holds(() -> { Writer shield = new PrintWriter(new StringWriter()) { public void close() {} }; shield.close(); shield.write("kept"); });

        OutputStream inner = new FileOutputStream(file), outer = new BufferedOutputStream(inner);
        holds(() -> { outer.write(1); inner.close(); });
        breaks(() -> outer.write(2), "the protocol WriteAfterInnerClose");

        Stream<String> stream = letters.stream();
        holds(() -> { stream.isParallel(); stream.count(); });
        breaks(failing(() -> stream.map(String::length)), "the protocol StreamUsedTwice");

        Statement statement = stub(Statement.class);
        ResultSet results = statement.executeQuery("");
        holds(() -> { results.getString(1); stub(Statement.class).close(); results.getString(1); statement.close(); });
        breaks(() -> results.getString(1), "the protocol ResultsAfterClose");
        collections(letters);
        wrappers(letters);
        streams(file);
        expected(letters);
        done();
    }

    static void collections(List<String> letters) {
        String protocol = "the protocol IteratorAfterChange";
        breaks(() -> { Stack<String> all = new Stack<>(); all.push("a"); all.push("b"); for (String each : all) all.pop(); }, protocol);
        breaks(() -> { Queue<String> all = new LinkedList<>(List.of("a", "b")); for (String each : all) all.poll(); }, protocol);
        breaks(() -> { Queue<String> all = new PriorityQueue<>(List.of("a", "b")); for (String each : all) all.poll(); }, protocol);
        breaks(() -> { List<String> all = new LinkedList<>(letters); for (String each : all) all.clear(); }, protocol);
        breaks(() -> removeWhileIterating(new ArrayList<>(letters).subList(0, 3), "b"), protocol);
        List<String> locked = Collections.synchronizedList(new ArrayList<>(letters));
        List<String> copying = Collections.synchronizedList(new CopyOnWriteArrayList<>(letters));
        breaks(() -> { synchronized (locked) { removeWhileIterating(locked, "b"); } }, protocol);
        holds(() -> { synchronized (copying) { removeWhileIterating(copying, "b"); } });
        breaks(() -> removeWhileIterating(new ArrayList<>(letters) {}, "b"), protocol);
        holds(() -> removeWhileIterating(new ArrayList<>(letters) {
            @Override public Iterator<String> iterator() { return List.copyOf(this).iterator(); }
        }, "b"));
        breaks(failing(() -> { List<String> all = new ArrayList<>(letters); for (String each : all) Collections.sort(all); }), protocol);
        breaks(failing(() -> {
            Deque<String> all = new LinkedList<>(letters);
            Iterator<String> backwards = all.descendingIterator();
            all.offerFirst("z");
            backwards.next();
        }), protocol);
        breaks(failing(() -> {
            TreeMap<String, String> map = new TreeMap<>(Map.of("a", "", "b", "", "c", ""));
            for (String each : map.descendingKeySet()) map.pollFirstEntry();
        }), "the protocol MapViewAfterChange");
        holds(() -> { Queue<String> none = new LinkedList<>(); Iterator<String> each = none.iterator(); none.poll(); each.hasNext(); });
        holds(() -> { Queue<String> all = new java.util.concurrent.ConcurrentLinkedQueue<>(letters); for (String each : all) all.poll(); });

        Stream<String> staged = letters.stream();
        holds(() -> staged.filter(each -> true).count());
        breaks(failing(() -> staged.filter(each -> true)), "the protocol StreamUsedTwice");
        holds(failing(() -> letters.stream().sequential().skip(0).forEach(each -> { throw new IllegalStateException(); })));
    }

    static void wrappers(List<String> letters) {
        String protocol = "the protocol UnlockedIteration";
        List<String> list = Collections.synchronizedList(new ArrayList<>(letters));
        NavigableMap<String, String> map = Collections.synchronizedNavigableMap(new TreeMap<>(Map.of("a", "b")));
        breaks(() -> list.stream().count(), protocol);
        breaks(() -> { for (String each : map.keySet()) {} }, protocol);
        breaks(() -> { for (Object each : map.headMap("z").entrySet()) {} }, protocol);
        breaks(() -> { Collection<String> values = map.values(); synchronized (values) { values.iterator(); } }, protocol);
        breaks(() -> { Iterator<String> each; synchronized (list) { each = list.iterator(); } each.next(); }, protocol);
        holds(() -> { synchronized (map) { for (String each : map.descendingMap().keySet()) {} } });
        holds(() -> { synchronized (list) { list.subList(0, 1).stream().count(); } list.forEach(each -> {}); });
        holds(() -> { for (String each : new HashMap<>(map).keySet()) {} });
    }

    static void streams(File file) throws IOException {
        DataOutput data = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file)));
        ((Closeable) data).close();
        breaks(() -> data.writeInt(1), "the protocol WriteAfterClose");
        OutputStream out = java.nio.file.Files.newOutputStream(file.toPath());
        out.close();
        breaks(failing(() -> out.write(1)), "the protocol WriteAfterClose");
        Reader characters = new CharArrayReader(new char[1]);
        characters.close();
        breaks(failing(characters::read), "the protocol ReadAfterClose");
        RandomAccessFile both = new RandomAccessFile(file, "rw");
        java.nio.channels.FileChannel channel = both.getChannel();
        channel.close();
        both.close();
        breaks(failing(both::readInt), "the protocol ReadAfterClose");
        breaks(failing(() -> channel.write(java.nio.ByteBuffer.allocate(1))), "the protocol WriteAfterClose");
        holds(() -> { OutputStream bytes = new ByteArrayOutputStream(); bytes.close(); bytes.write(1); });
    }

    static void assertThrows(Body body) {
        try { body.run(); } catch (Throwable expected) { return; }
        throw new AssertionError();
    }

    static void expected(List<String> letters) throws IOException {
        Reader reader = new StringReader("");
        reader.close();
        holds(() -> { try { reader.read(); } catch (IOException end) { equal(1, 1); } });
        holds(() -> { try { reader.read(); throw new AssertionError(); } catch (IOException thrown) { contains(thrown, "closed"); } });
        holds(() -> assertThrows(() -> reader.read()));
        holds(() -> assertThrows(() -> removeWhileIterating(new HashSet<>(letters), "a")));
        holds(() -> { List<String> all = new ArrayList<>(letters); try { for (String each : all) all.add(each); } catch (ConcurrentModificationException retry) {} });
        breaks(() -> { try { reader.read(); } catch (IOException logged) { logged.toString(); } }, "the protocol ReadAfterClose");
        Writer printer = new PrintWriter(new StringWriter());
        printer.close();
        breaks(() -> { try { printer.write("lost"); } catch (IOException never) {} }, "the protocol WriteAfterClose");
    }
}
