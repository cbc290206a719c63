import threadcheck.verify.*;

/** Lends connections, and keeps one that has come back. */
@Verified(Plugin.FLAG)
@AbstractSet("Idle = { Connection c | c.state == IDLE }")
@AbstractSet("Busy = { Connection c | c.state == BUSY }")
@AbstractSet("Closed = { Connection c | c.state == CLOSED }")
@AbstractBoolean("Running = !isStopped")
@Invariant("Idle == spare && (isStopped => spare == null)")
public final class Pool {
    private static final int IDLE = 1, BUSY = 2, CLOSED = 3;

    public static final class Connection {
        private int state;

        private Connection() {}

        @Requires("this in Busy")
        public void send() {}
    }

    private static Connection spare;
    private static boolean isStopped;

    @Requires("Running")
    @Modifies({"Idle", "Busy"})
    @Ensures("card(result) == 1 && !(result in Busy + Closed) && Busy' == Busy + result && Idle' == {}")
    public static synchronized Connection lend() {
        Connection lent = spare != null ? spare : new Connection();
        spare = null; // wrong: ;
        lent.state = BUSY;
        return lent;
    }

    @Requires("connection in Busy")
    @Modifies({"Idle", "Busy", "Closed"})
    @Ensures("Busy' == Busy - connection && Idle' + Closed' == Idle + Closed + connection && card(Idle') <= 1")
    public static synchronized void takeBack(Connection connection) {
        if (spare == null && !isStopped) { // wrong: if (!isStopped) {
            connection.state = IDLE;
            spare = connection;
        } else {
            connection.state = CLOSED; // wrong: ;
        }
    }

    @Modifies({"Idle", "Closed", "Running"})
    @Ensures("!Running' && Idle' == {} && Closed' == Closed + Idle")
    public static synchronized void stop() {
        if (spare != null) spare.state = CLOSED; // wrong: spare.state = CLOSED;
        spare = null;
        isStopped = true;
    }
}
