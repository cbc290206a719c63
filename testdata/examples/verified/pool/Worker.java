import threadcheck.verify.*;

@Verified(Plugin.FLAG)
public final class Worker {
    /** The loop needs no written invariant. */
    @Requires("Pool.Running")
    @Modifies({"Pool.Idle", "Pool.Closed"})
    public static void work(int jobs) {
        Pool.Connection current = Pool.lend();
        for (int job = 0; job < jobs; job++) {
            Pool.Connection next = Pool.lend();
            current.send();
            Pool.takeBack(current); // wrong: Pool.takeBack(next);
            current = next;
        }
        Pool.takeBack(current); // wrong: ;
    }
}
