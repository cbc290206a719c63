import static org.junit.Assert.*;

import java.util.*;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** The shapes that a JUnit 4 test can have. Only `adds[2]` has a bug. */
@RunWith(Parameterized.class)
public class VintageTest {
    @Parameterized.Parameters(name = "{0}") public static List<Integer> counts() { return Arrays.asList(1, 2); }
    @Parameterized.Parameter public int adders;
    volatile int count;
    List<Thread> threads;

    @Before public void setUp() { threads = new ArrayList<>(); }

    @Test(timeout = 100) public void adds() throws Exception {
        for (int at = 0; at < adders; at++) threads.add(new Thread(() -> count++));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        assertEquals(adders, count);
    }

    @Test(expected = IllegalStateException.class) public void throwsAsExpected() { Assume.assumeTrue(adders == 1); throw new IllegalStateException(); }
}
