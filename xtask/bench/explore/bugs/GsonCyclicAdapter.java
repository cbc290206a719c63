// broken: com.google.code.gson:gson:2.10
// fixed: com.google.code.gson:gson:2.10.1
// report: google/gson#1832

import com.google.gson.Gson;

/**
 * While one thread builds the adapters of two types that refer to each other, another finds one of
 * them in the cache and uses it before it is complete.
 */
public final class GsonCyclicAdapter {
    private GsonCyclicAdapter() {}

    public static void main(String[] args) throws Exception {
        Gson gson = new Gson();
        Parent parent = new Parent();
        Child child = new Child();
        child.parent = new Parent();
        together(() -> check(gson.toJson(parent), "{}"),
                () -> check(gson.toJson(child), "{\"parent\":{}}"));
    }

    private static void check(String actual, String expected) {
        if (!actual.equals(expected)) {
            throw new AssertionError("The text is " + actual + ".");
        }
    }

    static final class Parent {
        Child child;
    }

    static final class Child {
        Parent parent;
    }

    private interface Task {
        void run() throws Exception;
    }

    /** Runs each task in a thread of its own, joins them all and rethrows a failure. */
    private static void together(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        Throwable[] failures = new Throwable[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            int index = i;
            threads[i] = new Thread(() -> {
                try {
                    tasks[index].run();
                } catch (Throwable failure) {
                    failures[index] = failure;
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        for (Throwable failure : failures) {
            if (failure != null) {
                throw new AssertionError(failure);
            }
        }
    }
}
