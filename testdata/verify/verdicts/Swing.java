// The threads on which Swing runs a program's code.
import java.awt.Graphics;
import java.awt.event.ActionEvent;
import javax.swing.*;

public class Swing extends JPanel implements Runnable {
    private final JLabel label = new JLabel();

    public Swing() {
        JButton button = new JButton(new AbstractAction() {
            @Override public void actionPerformed(ActionEvent event) { label.setText("acted"); }
        });
        button.addChangeListener(event -> label.setText("changed"));
        add(button);
    }

    public static void clear(JLabel any) { any.setText(""); }

    @Override public void run() { label.setText("any thread"); } // unknown: other code can call it

    public void load() {
        new SwingWorker<Void, Void>() {
            @Override protected Void doInBackground() {
                label.setText("loading"); // refuted: it runs on a background thread
                return null;
            }

            @Override protected void done() { label.setText("loaded"); }
        }.execute();
    }

    final class Rows extends AbstractListModel<String> {
        @Override public int getSize() { return label.getWidth(); }
        @Override public String getElementAt(int index) { return label.getText(); }
    }

    @Override protected void paintComponent(Graphics graphics) { graphics.drawString(label.getText(), 0, 0); }
}
