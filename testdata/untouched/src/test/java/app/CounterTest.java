package app;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class CounterTest {
    @Test
    public void counts() {
        assertEquals(1, new Counter().next());
    }
}
