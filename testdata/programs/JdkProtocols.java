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
        done();
    }
}
