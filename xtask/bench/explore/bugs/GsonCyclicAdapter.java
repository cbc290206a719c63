// broken: com.google.code.gson:gson:2.10
// fixed: com.google.code.gson:gson:2.10.1
// report: google/gson#1832

import static support.Concurrently.together;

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
}
