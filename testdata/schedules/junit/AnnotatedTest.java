import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import threadcheck.junit.Explore;

/** A plain run passes all of these. */
class AnnotatedTest {
    final AtomicInteger count = new AtomicInteger();

    void twice(Runnable work) throws InterruptedException {
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
        assertEquals(2, count.get());
    }

    @Test @Explore void isRight() throws Exception { twice(count::incrementAndGet); }
    @Test @Explore void isWrong() throws Exception { twice(() -> count.set(count.get() + 1)); }
    @Test @Explore void readsTheClock() { System.nanoTime(); }
    @Test @Explore(allowUnknown = true) void mayReadTheClock() { System.nanoTime(); }
}
