package detectors;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/** H2 in memory: transfers between shared accounts, with joins and sums in between. */
public final class Database {
    private static final String URL = "jdbc:h2:mem:bank;LOCK_TIMEOUT=60000";
    private static final int ACCOUNTS = 10_000;
    private static final int TRANSFERS = 2_000;

    private Database() {}

    public static void main(String[] args) throws Exception {
        try (Connection connection = DriverManager.getConnection(URL);
                Statement statement = connection.createStatement()) {
            statement.execute("create table account(id int primary key, owner varchar(40), balance bigint)");
            statement.execute("create table transfer(id identity primary key, payer int, payee int, amount int)");
            statement.execute("create index on transfer(payer)");
            statement.execute("insert into account select x - 1, 'owner ' || x, 0 from system_range(1, " + ACCOUNTS + ")");
            long moved = Workload.sumOver(Workload.THREADS, Database::transfer);
            Workload.expect("balances", 0, number(statement, "select sum(balance) from account"));
            Workload.expect("amounts", moved, number(statement, "select sum(amount) from transfer"));
            Workload.recordLiveHeap(args[0], connection);
        }
    }

    private static long transfer(int thread) throws SQLException {
        Random random = new Random(thread);
        long moved = 0;
        try (Connection connection = DriverManager.getConnection(URL);
                PreparedStatement update = connection.prepareStatement("update account set balance = balance + ? where id = ?");
                PreparedStatement insert = connection.prepareStatement("insert into transfer(payer, payee, amount) values (?, ?, ?)");
                PreparedStatement report = connection.prepareStatement(
                        "select owner, sum(amount) from transfer join account on account.id = payee"
                                + " where payer between ? and ? group by owner order by 2 desc limit 5")) {
            connection.setAutoCommit(false);
            for (int count = 0; count < TRANSFERS; count++) {
                // Rows are locked in the order of their keys, so no two transfers deadlock.
                int payer = random.nextInt(ACCOUNTS - 1);
                int payee = random.nextInt(payer + 1, ACCOUNTS);
                int amount = random.nextInt(1, 100);
                execute(update, -amount, payer);
                execute(update, amount, payee);
                execute(insert, payer, payee, amount);
                connection.commit();
                moved += amount;
                if (count % 5 == 0) {
                    execute(report, payer, payer + 20);
                    try (ResultSet rows = report.getResultSet()) {
                        if (!rows.next()) {
                            throw new AssertionError("a committed transfer is missing");
                        }
                    }
                }
            }
        }
        return moved;
    }

    private static void execute(PreparedStatement statement, int... parameters) throws SQLException {
        for (int index = 0; index < parameters.length; index++) {
            statement.setInt(index + 1, parameters[index]);
        }
        statement.execute();
    }

    private static long number(Statement statement, String query) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            rows.next();
            return rows.getLong(1);
        }
    }
}
