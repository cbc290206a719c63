// jdk: 8 17 25
// instrument: --preset swing,no-blocking-ui
// java: -Djava.awt.headless=true
import static support.Check.*;

import java.awt.EventQueue;
import java.io.*;
import java.net.*;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import javax.swing.*;

public class Presets {
    static final String SWING = "Swing's threading rule";
    static final String BLOCKS = "the rule against blocking the UI thread";
    static Panel panel;
    static JLabel label;

    static class Panel extends JPanel {
        void ownMethod() {}
        static java.util.function.Predicate<Panel> inherited() { return Panel::isPaintingOrigin; }
        @Override public void setEnabled(boolean enabled) {}
    }

    static Body ui(Body body) {
        return () -> EventQueue.invokeAndWait(() -> {
            try { body.run(); } catch (Throwable t) { throw new IllegalStateException(t); }
        });
    }

    public static void main(String[] args) {
        holds(ui(() -> { panel = new Panel(); label = new JLabel(); panel.add(label); label.setText("fine"); }));
        breaks(() -> label.setText("wrong"), SWING);
        breaks(() -> new JButton("early"), SWING);
        breaks(() -> panel.add(label), SWING);
        breaks(() -> panel.setEnabled(false), SWING);
        breaks(() -> ((java.awt.Component) panel).setEnabled(false), SWING);
        breaks(label::getText, SWING);
        breaks(() -> Panel.inherited().test(panel), SWING);
        holds(() -> { label.repaint(); label.revalidate(); label.addMouseListener(null); label.toString(); panel.ownMethod(); });
        holds(() -> { new java.awt.Container().add(new java.awt.Container()); SwingUtilities.invokeAndWait(() -> {}); });

        javax.swing.table.DefaultTableModel rows = new javax.swing.table.DefaultTableModel(0, 1);
        DefaultListModel<String> items = new DefaultListModel<>();
        Body fill = () -> { rows.addRow(new Object[1]); items.addElement(""); JTable.PrintMode.valueOf("NORMAL"); };
        holds(fill);
        holds(ui(() -> { new JTable(rows); new JList<>(items); }));
        breaks(fill, SWING, SWING);

        SwingWorker<String, String> worker = new SwingWorker<String, String>() {
            @Override protected String doInBackground() { return ""; }
        };
        breaks(ui(() -> { try { worker.get(1, TimeUnit.MILLISECONDS); } catch (TimeoutException expected) { } }), BLOCKS);
        holds(ui(() -> { worker.run(); worker.get(); }));

        CompletableFuture<String> future = CompletableFuture.completedFuture("");
        Thread unstarted = new Thread();
        Body blocking = () -> {
            Thread.sleep(1);
            unstarted.join();
            future.get();
            try { new CompletableFuture<>().get(1, TimeUnit.MILLISECONDS); } catch (TimeoutException expected) { }
            synchronized (future) { future.wait(1); }
            try { java.sql.DriverManager.getConnection("jdbc:none:"); } catch (java.sql.SQLException expected) { }
            try (java.net.Socket socket = new java.net.Socket()) { socket.getInputStream(); } catch (java.net.SocketException expected) { }
        };
        holds(blocking);
        breaks(ui(blocking), BLOCKS, BLOCKS, BLOCKS, BLOCKS, BLOCKS, BLOCKS);
        holds(ui(() -> { future.getNow(""); future.join(); org.springframework.boot.loader.Launcher.load(); }));

        BlockingQueue<String> queue = new ArrayBlockingQueue<>(4);
        holds(ui(() -> { queue.offer(""); queue.poll(); new Semaphore(1).tryAcquire(); new ByteArrayInputStream(new byte[1]).read(); }));
        breaks(ui(() -> { queue.put(""); queue.poll(1, TimeUnit.MILLISECONDS); new Semaphore(1).acquire(); }), BLOCKS, BLOCKS, BLOCKS);
        breaks(ui(() -> { LockSupport.parkNanos(1); Files.write(Paths.get("data"), new byte[1]); }), BLOCKS, BLOCKS);
        breaks(ui(() -> { try (InputStream file = new FileInputStream("data")) { file.read(); } }), BLOCKS);
        holds(ui(() -> {
            try (ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
                server.configureBlocking(false);
                server.accept();
            }
        }));
        done();
    }
}
