// jdk: 8 17 25
import static cases.Cases.*;

import java.io.*;
import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.locks.*;

/** What a program can see of itself is the same under the detectors. */
public class Unchanged {
    public static void main(String[] args) { runAll(Unchanged.class); }

    static class Bean implements Serializable {
        static int instances;
        public int count;
        protected volatile long stamp;
        int[] numbers;
        Bean next;

        public synchronized void add() { count++; }
        synchronized void recurse() { count++; recurse(); }
        void recurseInBlock() { synchronized (this) { count++; recurseInBlock(); } }
    }

    private static void show(Object value) { System.out.println("unchanged: " + value); }

    private static void showSorted(Object[] members) {
        TreeSet<String> names = new TreeSet<>();
        for (Object member : members) names.add(member.toString());
        show(names);
    }

    private static void showFailure(Runnable body) {
        try { body.run(); } catch (RuntimeException e) { show(e + " at " + e.getStackTrace()[0]); }
    }

    static void reflection() {
        show(Arrays.toString(Bean.class.getDeclaredFields()));
        showSorted(Bean.class.getFields());
        showSorted(Bean.class.getInterfaces());
        showSorted(Bean.class.getMethods());
        showSorted(ArrayList.class.getDeclaredFields());
    }

    static void serialisation() throws Exception {
        show(ObjectStreamClass.lookup(Bean.class).getSerialVersionUID());
        Bean bean = new Bean();
        inTurn(bean::add, bean::add);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(bean); }
        show(Base64.getEncoder().encodeToString(bytes.toByteArray()));
        Bean copy = (Bean) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        copy.add();
        show(copy.count);
    }

    static void messagesOfExceptions() {
        Bean bean = new Bean();
        int[] two = new int[2];
        Object[] strings = new String[1];
        showFailure(() -> use(bean.next.count));
        showFailure(() -> bean.next.count = 1);
        showFailure(() -> bean.next.stamp = 1);
        showFailure(() -> use(bean.next.stamp));
        showFailure(() -> use(bean.numbers[0]));
        showFailure(() -> bean.numbers[0] = 1);
        showFailure(() -> bean.next.add());
        showFailure(() -> { synchronized (bean.next) {} });
        showFailure(() -> two[2] = 1);
        showFailure(() -> use(two[-1]));
        showFailure(() -> strings[0] = 1);
        showFailure(() -> System.arraycopy(two, 1, two, 0, 2));
        showFailure(() -> bean.notify());
    }

    static void stackOverflowUnderAMonitor() throws Exception {
        Bean bean = new Bean();
        Job overflow = () -> {
            try { bean.recurse(); } catch (StackOverflowError e) { show(Thread.holdsLock(bean)); }
            try { bean.recurseInBlock(); } catch (StackOverflowError e) { show(Thread.holdsLock(bean)); }
        };
        inTurn(overflow, bean::add);
    }

    private static List<WeakReference<Object>> shareAndDrop() throws Exception {
        Bean bean = new Bean();
        int[] numbers = new int[100];
        Object monitor = new Object();
        Lock lock = new ReentrantLock();
        Job job = () -> { synchronized (monitor) { lock.lock(); bean.add(); bean.stamp++; numbers[1]++; lock.unlock(); } };
        inTurn(job, job);
        task(job).run();
        List<WeakReference<Object>> references = new ArrayList<>();
        for (Object object : new Object[] {bean, numbers, monitor, lock}) references.add(new WeakReference<>(object));
        return references;
    }

    /** The interpreter keeps alive whatever a local variable of this frame has held last. */
    static void operandsAreNotKept() throws Exception {
        List<Object> list = new ArrayList<>();
        use(list);
        list.add(new Object());
        WeakReference<Object> reference = new WeakReference<>(list.get(0));
        list.clear();
        for (int i = 0; i < 10 && reference.get() != null; i++) System.gc();
        show(reference.get() == null ? "operand collected" : "operand kept");
    }

    static void garbageIsCollected() throws Exception {
        for (WeakReference<Object> reference : shareAndDrop()) {
            for (int i = 0; i < 10 && reference.get() != null; i++) { System.gc(); Thread.sleep(5); }
            show(reference.get() == null ? "collected" : "kept " + reference.get().getClass());
        }
    }
}
