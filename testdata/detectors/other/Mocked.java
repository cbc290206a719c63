import static org.mockito.Mockito.*;

import java.util.*;

/** Mockito puts code into the JDK's classes that it mocks, and the hooks must not run that. */
public class Mocked {
    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        HashMap<Integer, Integer> map = mock(HashMap.class);
        when(map.remove(1)).thenReturn(5);
        List<Integer> list = spy(new ArrayList<Integer>());
        list.add(map.remove(1));
        verify(list).add(5);
        verifyNoMoreInteractions(list);

        mock(Thread.class);
        new Object() { @Override protected void finalize() {} };
        System.gc();
        Thread.sleep(100);
    }
}
