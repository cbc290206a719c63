package threadcheck.monitor.jdk;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import threadcheck.monitor.AfterReturning;
import threadcheck.monitor.Before;
import threadcheck.monitor.Protocol;

/** JDBC results were read after their statement was closed, which closes them too. */
@Protocol("queried, closed, read;"
        + "initial start: queried -> start, closed -> start, read -> start, queried -> open;"
        + "open: read -> open, closed -> shut;"
        + "shut: closed -> shut, read -> bad;"
        + "final bad: closed -> bad, read -> bad;")
final class ResultsAfterClose {
    private ResultsAfterClose() {}

    @AfterReturning(value = "call(ResultSet Statement+.*(..)) && target(s)", returning = "r")
    static void queried(Statement s, ResultSet r) {}

    @AfterReturning("call(* Statement+.close()) && target(s)")
    static void closed(Statement s) {}

    @UnlessExpected(SQLException.class)
    @Before("call(* ResultSet.*(..)) && target(r) && !call(* *.close()) && !call(* *.isClosed())"
            + " && !call(* java.sql.Wrapper.*(..)) && !call(* Object.*(..))")
    static void read(ResultSet r) {}
}
