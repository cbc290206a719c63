import static org.junit.jupiter.api.Assertions.*;

import java.nio.file.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shapes that a JUnit 5 test can have. Each method whose name starts with `loses` has a bug. */
class JupiterTest {
    static int classesSetUp;
    volatile int count;
    int threads;

    @BeforeAll static void setUpClass() { classesSetUp++; }
    @BeforeEach void setUp() { threads = 2; }
    @AfterEach void tearDown() { assertEquals(1, classesSetUp); }

    void add(int adders) throws InterruptedException {
        Thread[] all = new Thread[adders];
        for (int at = 0; at < adders; at++) (all[at] = new Thread(() -> count++)).start();
        for (Thread thread : all) thread.join();
        assertEquals(adders, count);
    }

    @Test void losesAnUpdate() throws Exception { add(threads); }
    @Test void needsItsSetUp() throws Exception { add(threads - 1); }
    @Test void assumesTooMuch() throws Exception { Assumptions.assumeFalse(threads == 2); add(threads); }
    @Test @Disabled("not yet") void isDisabled() throws Exception { add(threads); }
    @Test void getsAFolder(@TempDir Path folder) { assertTrue(Files.isDirectory(folder)); }
    @ParameterizedTest @ValueSource(ints = {1, 2}) void losesWithTwo(int adders) throws Exception { add(adders); }

    @Test void expectsAnAssertionFromAFuture() {
        FutureTask<Void> task = new FutureTask<>(() -> fail("as planned"));
        new Thread(task).start();
        assertThrows(ExecutionException.class, task::get);
    }

    @Test void leavesAThread() { new Thread(() -> { try { new CountDownLatch(1).await(); } catch (InterruptedException e) { } }).start(); }

    @Nested class Inner {
        @BeforeEach void useOneThread() { threads--; }
        @Test void hasBothSetUps() throws Exception { assertEquals(1, threads); add(threads); }
    }
}
