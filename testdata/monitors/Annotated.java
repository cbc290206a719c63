package shapes;

import java.lang.annotation.*;

/** What Gson lacks, for the comparison with AspectJ. */
public class Annotated {
    @Retention(RetentionPolicy.RUNTIME) @Inherited public @interface Passed {}
    @Retention(RetentionPolicy.RUNTIME) public @interface Kept {}

    @Passed @Kept static class Above {
        @Kept protected volatile int count;
        static final String NAME = String.valueOf(1);
        final int size = 3;
        final String label = "label";

        @Kept Above() {}
        @Kept void marked(@Kept String text, int number) { count++; }
        void plain(Above other) { other.marked(NAME, size); }
        void readAll() throws Exception { readAll(); System.in.close(); }
        Below make() { return new Below(); }
    }

    static class Below extends Above {
        transient long time;

        @Override void marked(String text, @Passed int number) { time = count; }
        @Passed static void all(Above above, Below below, @Kept Above third) {
            above.marked("", 0);
            below.marked(below.label, below.count);
            above.plain(below.make());
            all(new Above(), below, null);
            Runnable later = () -> below.time++;
            new Object() { void inner() { above.count = 1; } }.inner();
        }
    }
}
